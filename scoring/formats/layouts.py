"""Recognise a table's layout and guess its columns."""

import re
from collections import defaultdict
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.canvas import classic_columns, new_quizzes_columns
from scoring.formats.cells import one_line, parse_mark
from scoring.formats.columns import NAME_LENGTH, Columns, QuestionColumns
from scoring.formats.headings import count_known_headings, fold_heading, is_personal
from scoring.formats.identities import filled_column, with_students
from scoring.formats.markup import plain_text
from scoring.formats.moodle import moodle_columns
from scoring.formats.table_files import SHEET_HEADING
from scoring.formats.tables import Table

RESULTS = (
    "machine_score",
    "raw_score",
    "confidence",
    "flags",
    "ideas",
    "contradicted",
    "language_model",
    "final_score",
    "score_source",
    "feedback",
)

_SAMPLE_CHARACTERS = 200
_SCORE_WORDS = re.compile(r"(?<![a-z])(?:score|points?|pts|marks?|grade|rating)(?![a-z])", re.IGNORECASE)
_SCALE_NOTE = re.compile(r"(?:[(\[/]|out of).*", re.IGNORECASE)
# Only words that leave a score a person's: not "max", "total", "predicted" or "level".
_QUALIFIER = (
    "(?:human|teacher|marker|rater|grader|examiner|instructor|tutor|expert|manual|hand|my|final|gold|true|"
    "actual|agreed|awarded|given|earned|obtained|achieved|received|assigned|first|second|1st|2nd|[12])s?"
)
_HUMAN_SCORE = re.compile(
    rf"(?:{_QUALIFIER})*(?:score|point|pt|mark|grade|rating)s?(?:{_QUALIFIER}|by)*"
    "|(?:first|second|1st|2nd)(?:marker|grader)|(?:marker|grader)[12]"
)
_RESPONSE_WORDS = re.compile(r"[\W_]+(?:response|answer|text)$", re.IGNORECASE)
_QUESTION_LABEL = re.compile(r"(?:q|question|item|task|response|answer)\d+[a-z]?")
_ABOUT_THE_ROW = re.compile(
    r"teacher|school|date|timestamp|submitted|status"
    rf"|(?:start|completion|end)time|attempt|comments?|notes?|total(?:score|points)?|{fold_heading(SHEET_HEADING)}"
    rf"|.*(?:{'|'.join(map(fold_heading, RESULTS))})"
)


def guess_columns(table: Table) -> Columns:
    """The likeliest reading of a table. It has no questions where nothing looks like responses."""
    columns = (
        classic_columns(table) or new_quizzes_columns(table) or moodle_columns(table) or _google(table)
        or _microsoft(table) or _long(table) or _wide(table)
    )  # fmt: skip
    return with_students(table, columns)


def _google(table: Table) -> Columns | None:
    questions = _form_questions(table, "{} [Score]")
    if not questions or table.find("timestamp", "total score") is None:
        return None
    student = filled_column(table, "username", "student")
    return Columns(layout="google", questions=questions, student=student, attempt=table.find("timestamp"))


def _microsoft(table: Table) -> Columns | None:
    questions = _form_questions(table, "Points - {}")
    if not questions or table.find("start time", "completion time") is None:
        return None
    student = filled_column(table, "email", "student")
    return Columns(layout="microsoft", questions=questions, student=student, attempt=table.find("start time"))


def _form_questions(table: Table, score_heading: str) -> tuple[QuestionColumns, ...]:
    """A form gives points even to the question that asks a student's name."""
    unclaimed = defaultdict(list)
    for column, heading in enumerate(table.header):
        unclaimed[fold_heading(heading)].append(column)
    asked = [
        (column, scores.pop(0), None)
        for column, heading in enumerate(table.header)
        if fold_heading(heading) and (scores := unclaimed[fold_heading(score_heading.format(heading))])
        if not is_personal(heading) and not _ABOUT_THE_ROW.fullmatch(fold_heading(heading))
    ]
    return named_questions(table, asked)


def _long(table: Table) -> Columns | None:
    response = table.find("response")
    if response is None:
        return None
    (score, score2), source = score_columns(table), table.find("source")
    question = QuestionColumns(
        response=response,
        item=table.find("item"),
        score=score,
        score2=score2,
        prompt=table.find("prompt"),
        rubric=table.find("rubric"),
        source=source if source is not None and _holds_sentences(table, source) else None,
    )
    return Columns(
        layout="long",
        questions=(question,),
        id=table.find("id"),
        student=filled_column(table, "student"),
        attempt=table.find("attempt"),
    )


def score_columns(table: Table) -> tuple[int | None, int | None]:
    """The first and second rater's columns, also under headings like 'Marks awarded' or 'Score (0-3)'."""
    first, second = table.find("score"), table.find("score2")
    for column, heading in enumerate(table.header):
        words = fold_heading(_SCALE_NOTE.sub("", heading[:NAME_LENGTH]))
        if (
            column in (first, second)
            or words in map(fold_heading, RESULTS)
            or not _HUMAN_SCORE.fullmatch(words)
        ):
            continue
        if re.search("2|second", words):
            second = column if second is None else second
        elif first is None and _holds_scores(table, column):
            first = column
    return first, second


def _wide(table: Table) -> Columns:
    student = filled_column(table, "school_id", "email", "id", "student")
    found: list[list[int]] = []
    for column, heading in enumerate(table.header):
        if found and _SCORE_WORDS.search(heading) and _holds_scores(table, column):
            if (owner := _owner(table, column, found)) is not None:
                owner.append(column)
        elif column != student and not _is_about_the_row(heading) and _holds_responses(table, column):
            found.append([column])
    columns = [(own[0], own[1] if len(own) > 1 else None, own[2] if len(own) > 2 else None) for own in found]
    return Columns(
        layout="wide",
        questions=named_questions(table, columns),
        student=student,
        attempt=table.find("attempt", "timestamp"),
    )


def _owner(table: Table, column: int, found: list[list[int]]) -> list[int] | None:
    """The question that a score column names, or else the one just before it."""
    heading = table.header[column]
    if _ABOUT_THE_ROW.fullmatch(fold_heading(heading)):
        return None
    # "Q1 score 2" names Q1, and "Score 2" names "Response 2".
    bare = fold_heading(_SCORE_WORDS.sub("", re.sub(r"(?i)(?<=.)(?:score|rater)[ _]?[12]$", "", heading)))
    labels = ((own, fold_heading(_RESPONSE_WORDS.sub("", table.header[own[0]]))) for own in found)
    named = (own for own, label in labels if bare in (label, re.sub("^(?:response|answer)", "", label)))
    # A plain 'Score' after several unscored questions is their total.
    beside = found[-1] == [column - 1] and (len(found) == 1 or len(found[-2]) > 1)
    return next(named, found[-1] if beside else None)


def named_questions(
    table: Table, columns: Sequence[tuple[int, int | None, int | None]]
) -> tuple[QuestionColumns, ...]:
    """Questions that are named by their headings, which may repeat."""
    questions: dict[str, QuestionColumns] = {}
    for response, score, score2 in columns:
        wording = plain_text(table.header[response])
        name = one_line(_RESPONSE_WORDS.sub("", wording), NAME_LENGTH) or f"Column {response + 1}"
        asks = not _QUESTION_LABEL.fullmatch(fold_heading(name))
        if name.casefold() in questions:
            name = f"{name} (column {response + 1})"
        questions[name.casefold()] = QuestionColumns(
            response=response, name=name, score=score, score2=score2, wording=wording if asks else ""
        )
    return tuple(questions.values())


def _is_about_the_row(heading: str) -> bool:
    return bool(count_known_headings([heading]) or _ABOUT_THE_ROW.fullmatch(fold_heading(heading)))


def _holds_responses(table: Table, column: int) -> bool:
    heading = table.header[column]
    asks = heading.endswith("?") or _QUESTION_LABEL.fullmatch(fold_heading(heading))
    return bool(asks) or _holds_sentences(table, column, words=3)


def _holds_sentences(table: Table, column: int, words: int = 2) -> bool:
    cells = table.sample(column)
    wordy = [len(re.findall(r"[^\W\d]{2,}", cell[:_SAMPLE_CHARACTERS])) >= words for cell in cells]
    return sum(wordy) * 3 >= len(cells) > 0


def _holds_scores(table: Table, column: int) -> bool:
    cells, wrong = table.sample(column), 0
    for cell in cells:
        try:
            parse_mark(cell)
        except InputError:
            wrong += 1
    return wrong * 2 <= len(cells)
