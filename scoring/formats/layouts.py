"""Recognise a table's layout and guess its columns."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.formats.cells import one_line, parse_mark, plain_text
from scoring.formats.columns import Columns, Question
from scoring.formats.headings import ALIASES, SUBGROUPS, count_known, fold
from scoring.formats.moodle import moodle_columns
from scoring.formats.tables import SHEET_HEADING, Table

RESULTS = (
    "machine_score",
    "raw_score",
    "confidence",
    "flags",
    "ideas",
    "final_score",
    "score_source",
    "feedback",
)

_SAMPLE_ROWS = 200
_NAME_LENGTH = 80
_SCORE_WORDS = re.compile(r"(?<![a-z])(?:score|points?|pts|marks?|grade|rating)(?![a-z])", re.IGNORECASE)
_RESPONSE_WORDS = re.compile(r"[\W_]+(?:response|answer|text)$", re.IGNORECASE)
_QUESTION_LABEL = re.compile(r"(?:q|question|item|task|response|answer)\d+[a-z]?")
_ABOUT_THE_ROW = re.compile(
    r"teacher|school|date|timestamp|submitted|status"
    rf"|(?:start|completion|end)time|attempt|comments?|notes?|total(?:score|points)?|{fold(SHEET_HEADING)}"
    rf"|.*(?:{'|'.join(map(fold, RESULTS))})"
)


def guess_columns(table: Table) -> Columns:
    """The likeliest reading of a table. It has no questions where nothing looks like responses."""
    columns = (
        _canvas(table) or moodle_columns(table) or _google(table) or _microsoft(table)
        or _long(table) or _wide(table)
    )  # fmt: skip
    whole = _filled_column(table, "name")
    parts = (table.find("first_name"), table.find("last_name")) if whole is None else (whole,)
    return replace(
        columns,
        names=tuple(column for column in parts if column is not None) or columns.names,
        groups=tuple(column for column, heading in enumerate(table.header) if fold(heading) in SUBGROUPS),
    )


def _canvas(table: Table) -> Columns | None:
    questions, unsure = [], []
    for column, heading in enumerate(table.header[:-1]):
        numbered = re.fullmatch(r"(\d+): (.*)", heading, re.DOTALL)
        possible = table.header[column + 1]
        if numbered and re.fullmatch(r"\d{1,6}(?:[.,]\d+)?", possible):
            # Canvas writes 0 for an essay that nobody has graded.
            zeros = not any(cell.strip("0., ") for cell in table.cells(column + 1))
            unsure += [column + 1] * zeros
            wording = plain_text(numbered[2])
            questions.append(
                Question(
                    response=column,
                    name=one_line(f"{numbered[1]}: {wording}", _NAME_LENGTH),
                    score=None if zeros else column + 1,
                    wording=wording,
                    maximum=parse_mark(possible)[0] or None,
                )
            )
    if not questions or table.find("submitted", "n correct", "section_id") is None:
        return None
    return Columns(
        layout="canvas",
        questions=tuple(questions),
        student=table.find("id"),
        attempt=table.find("attempt", "submitted"),
        unsure=tuple(unsure),
    )


def _google(table: Table) -> Columns | None:
    header = table.header
    scored = [at for at in range(len(header) - 1) if fold(header[at + 1]) == fold(f"{header[at]} [Score]")]
    if not scored or table.find("timestamp", "total score") is None:
        return None
    return Columns(
        layout="google",
        questions=_form_questions(table, scored),
        student=_filled_column(table, "username", "student"),
        attempt=table.find("timestamp"),
    )


def _microsoft(table: Table) -> Columns | None:
    header = table.header
    scored = [at for at in range(len(header) - 1) if fold(header[at + 1]) == fold(f"Points - {header[at]}")]
    if not scored or table.find("start time", "completion time") is None:
        return None
    return Columns(
        layout="microsoft",
        questions=_form_questions(table, scored),
        student=_filled_column(table, "email", "student"),
        attempt=table.find("start time"),
    )


def _form_questions(table: Table, columns: list[int]) -> tuple[Question, ...]:
    """A form gives points even to the question that asks a student's name."""
    asked = [column for column in columns if not _is_about_the_row(table.header[column])]
    return named_questions(table, [(column, column + 1, None) for column in asked])


def _filled_column(table: Table, *names: str) -> int | None:
    """The first column of these names that names anybody: an open form writes 'anonymous' in each row."""
    for alias in (alias for name in names for alias in ALIASES.get(name, (fold(name),))):
        for column, heading in enumerate(table.header):
            if fold(heading) == alias and set(map(fold, _sample(table, column))) - {"anonymous"}:
                return column
    return None


def _long(table: Table) -> Columns | None:
    response = table.find("response")
    if response is None:
        return None
    score, source = table.find("score"), table.find("source")
    if score is None:
        score = next(_score_columns(table), None)
    question = Question(
        response=response,
        item=table.find("item"),
        score=score,
        score2=table.find("score2"),
        prompt=table.find("prompt"),
        rubric=table.find("rubric"),
        source=source if source is not None and _holds_sentences(table, source) else None,
    )
    return Columns(
        layout="long",
        questions=(question,),
        id=table.find("id"),
        student=_filled_column(table, "student"),
        attempt=table.find("attempt"),
    )


def _score_columns(table: Table) -> Iterator[int]:
    """Columns headed like 'Score (0-3)'."""
    for column, heading in enumerate(table.header):
        if re.fullmatch(rf"{_SCORE_WORDS.pattern}\s*(?:[(\[/]|out of).*", heading, re.IGNORECASE):
            yield column


def _wide(table: Table) -> Columns:
    student = _filled_column(table, "student id", "email", "id", "student")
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
    if _ABOUT_THE_ROW.fullmatch(fold(heading)):
        return None
    # "Q1 score 2" names Q1, and "Score 2" names "Response 2".
    bare = fold(_SCORE_WORDS.sub("", re.sub(r"(?i)(?<=.)(?:score|rater)[ _]?[12]$", "", heading)))
    labels = ((own, fold(_RESPONSE_WORDS.sub("", table.header[own[0]]))) for own in found)
    named = (own for own, label in labels if bare in (label, re.sub("^(?:response|answer)", "", label)))
    # A plain 'Score' after several unscored questions is their total.
    beside = found[-1] == [column - 1] and (len(found) == 1 or len(found[-2]) > 1)
    return next(named, found[-1] if beside else None)


def named_questions(table: Table, columns: list[tuple[int, int | None, int | None]]) -> tuple[Question, ...]:
    """Questions that are named by their headings, which may repeat."""
    questions: dict[str, Question] = {}
    for response, score, score2 in columns:
        wording = plain_text(table.header[response])
        name = one_line(_RESPONSE_WORDS.sub("", wording), _NAME_LENGTH) or f"Column {response + 1}"
        asks = not _QUESTION_LABEL.fullmatch(fold(name))
        if name.casefold() in questions:
            name = f"{name} (column {response + 1})"
        questions[name.casefold()] = Question(
            response=response, name=name, score=score, score2=score2, wording=wording if asks else ""
        )
    return tuple(questions.values())


def _is_about_the_row(heading: str) -> bool:
    return bool(count_known([heading]) or _ABOUT_THE_ROW.fullmatch(fold(heading)))


def _sample(table: Table, column: int) -> list[str]:
    return [row[column] for row in table.rows[:_SAMPLE_ROWS] if row[column].strip()]


def _holds_responses(table: Table, column: int) -> bool:
    heading = table.header[column]
    asks = heading.endswith("?") or _QUESTION_LABEL.fullmatch(fold(heading))
    return bool(asks) or _holds_sentences(table, column, words=3)


def _holds_sentences(table: Table, column: int, words: int = 2) -> bool:
    cells = _sample(table, column)
    wordy = [len(re.findall(r"[^\W\d]{2,}", cell[:200])) >= words for cell in cells]
    return sum(wordy) * 3 >= len(cells) > 0


def _holds_scores(table: Table, column: int) -> bool:
    cells, wrong = _sample(table, column), 0
    for cell in cells:
        try:
            parse_mark(cell)
        except InputError:
            wrong += 1
    return wrong * 2 <= len(cells)
