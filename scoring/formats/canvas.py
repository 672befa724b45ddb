"""The Student Analysis reports of Canvas's Classic Quizzes and New Quizzes."""

import html
import re
from itertools import pairwise

from scoring.formats.cells import cell_at, mark_or_none, one_line
from scoring.formats.columns import NAME_LENGTH, Columns, Layout, QuestionColumns
from scoring.formats.headings import fold_heading
from scoring.formats.items import without_point
from scoring.formats.markup import plain_text
from scoring.formats.tables import Table

# The columns of a question, counted from its responses.
_OWN_COLUMNS: dict[Layout, tuple[int, int]] = {"canvas": (0, 2), "new_quizzes": (-2, 2)}
_CHOICE_TYPES = re.compile("choice|truefalse|multi(?:ple)?answer|matching|categorization|ordering|hotspot")
_MAX_CHOICES = 6


def classic_columns(table: Table) -> Columns | None:
    """Each question is two columns: '<id>: <question>', and its scores under its maximum."""
    if table.find("submitted", "n correct", "section_id") is None:
        return None
    questions = []
    wrong = table.find("n incorrect")
    for column, (heading, possible) in enumerate(pairwise(table.header)):
        numbered = re.fullmatch(r"(\d+):\s(.*)", heading, re.DOTALL)
        if numbered and (maximum := mark_or_none(possible)[0]) is not None:
            wording = html.unescape(plain_text(numbered[2])).replace("\xa0", " ").strip()
            questions.append(
                QuestionColumns(
                    response=column,
                    name=one_line(f"{numbered[1]}: {wording}", NAME_LENGTH),
                    score=column + 1,
                    wording=wording,
                    maximum=maximum or None,
                    marked_by_lms=_is_multiple_choice(table, column, wrong),
                )
            )
    return _columns(table, "canvas", questions)


def new_quizzes_columns(table: Table) -> Columns | None:
    """Each question is five columns: ItemID, ItemType, the question, EarnedPoints and Status."""
    # Data tools number the headings that repeat.
    folded = [fold_heading(heading).rstrip("0123456789") for heading in table.header]
    questions: list[QuestionColumns] = []
    for column in range(2, len(folded) - 1):
        if (folded[column - 2], folded[column - 1], folded[column + 1]) == (
            "itemid",
            "itemtype",
            "earnedpoints",
        ):
            number, kind = (next(iter(table.sample(at)), "") for at in (column - 2, column - 1))
            wording = plain_text(table.header[column])
            questions.append(
                QuestionColumns(
                    response=column,
                    name=one_line(f"{without_point(number) or len(questions) + 1}: {wording}", NAME_LENGTH),
                    score=column + 1,
                    wording=wording,
                    marked_by_lms=bool(_CHOICE_TYPES.search(fold_heading(kind))),
                )
            )
    return _columns(table, "new_quizzes", questions)


def was_given(cells: list[str], question: QuestionColumns, layout: Layout) -> bool:
    """Whether a student got a question. If she did not, Canvas leaves all its cells blank."""
    if layout not in _OWN_COLUMNS:
        return True
    start, end = _OWN_COLUMNS[layout]
    return any(cells[max(question.response + start, 0) : question.response + end])


def _columns(table: Table, layout: Layout, questions: list[QuestionColumns]) -> Columns | None:
    if not questions:
        return None
    # Canvas writes 0 for an essay that nobody has graded, also while the others have their scores.
    unsure = (
        question.score
        for question in questions
        if question.score is not None and not question.marked_by_lms
        if any(_is_zero(row[question.score]) for row in table.rows)
    )
    return Columns(
        layout=layout,
        questions=tuple(questions),
        student=table.find("id"),
        attempt=table.find("attempt", "submitted"),
        unsure=tuple(unsure),
    )


def _is_zero(cell: str) -> bool:
    return mark_or_none(cell)[0] == 0


def _is_multiple_choice(table: Table, column: int, wrong: int | None) -> bool:
    """The report gives no question's type. Choices are few, repeat, and one of them always earns the points.

    Canvas counts only answers that it marked itself as incorrect, so a 0 in a row with none is an essay's.
    """
    answered = [row for row in table.rows if row[column].strip()]
    marks = {(row[column], row[column + 1]) for row in answered}
    return (
        len(marks) == len(dict(marks)) <= min(_MAX_CHOICES, len(answered) // 2)
        and sum(not _is_zero(mark) for _, mark in marks) == 1
        and all(cell_at(row, wrong).strip("0 ") for row in answered if _is_zero(row[column + 1]))
    )
