"""Moodle's two quiz reports: Responses has the text, and Grades has the marks."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from scoring.errors import InputError
from scoring.formats.cells import cell_at, one_line, parse_score
from scoring.formats.columns import Columns, QuestionColumns
from scoring.formats.headings import fold_heading
from scoring.formats.identities import filled_column
from scoring.formats.tables import Table

NO_ANSWER = "-"

# Two names, the state, and three times.
_COLUMNS_BEFORE_TOTAL = 6
_QUIZ_NAME_LENGTH = 60

# Labels follow the site's language; their shapes do not.
_TOTAL = re.compile(r"[^\W\d]+ ?/ ?\d+(?:[.,]\d+)?")
_MARK = re.compile(r"[^\W\d]{1,2}\.? ?(\d{1,4}) ?/ ?(\d{1,6}(?:[.,]\d+)?)")
_NUMBERED = re.compile(r"([^\d]{4,30}?)[ _]?(\d{1,4})")
_RESPONSE = {"response", "antwort", "réponse", "respuesta", "risposta", "resposta", "antwoord"}
_QUESTION = {"question", "frage", "pregunta", "domanda", "questão", "pergunta", "vraag"}
# A multiple-choice question is written "stem: a; b", and a matching one "stem {a; b} -> {c; d}".
_LISTS_CHOICES = re.compile(r"(?::\s|\{)[^;]{0,500};\s")
_BETWEEN_CHOICES = re.compile(r"[:;]\s|\} -> \{|[{}]")


def total_column(table: Table) -> int | None:
    return next((at for at, heading in enumerate(table.header) if _TOTAL.fullmatch(heading)), None)


def _marks(table: Table) -> dict[str, tuple[int, float | None]]:
    """Each question's column of marks, and its maximum."""
    matches = ((column, _MARK.fullmatch(heading)) for column, heading in enumerate(table.header))
    return {match[1]: (column, parse_score(match[2]) or None) for column, match in matches if match}


def _started(table: Table) -> int | None:
    """The start time is third before the total, in any language."""
    named, total = table.find("started", "started on"), total_column(table)
    return total - 3 if named is None and total is not None and total >= _COLUMNS_BEFORE_TOTAL else named


def unshuffled(question: str) -> str:
    """A question's text with its choices in one order, whichever order a student was shown."""
    if not _LISTS_CHOICES.search(question):
        return question
    stem, *choices = map(one_line, _BETWEEN_CHOICES.split(question))
    return f"{stem}: {'; '.join(sorted(filter(None, choices)))}"


def _is_multiple_choice(table: Table, roles: dict[str, int]) -> bool:
    """Whether every answer is made of the question's own choices, or is true or false."""
    answered = [row for row in table.rows if row[roles["response"]].strip(f" {NO_ANSWER}")]
    for row in answered:
        question, answer = cell_at(row, roles.get("prompt")), row[roles["response"]]
        listed = _LISTS_CHOICES.search(question) and all(
            choice.strip() in question for choice in re.split(";|->", answer)
        )
        if not listed and answer not in ("True", "False"):
            return False
    return bool(answered)


def moodle_columns(table: Table) -> Columns | None:
    if _started(table) is None:
        return None
    numbered: dict[str, dict[str, int]] = {}
    for column, heading in enumerate(table.header):
        if match := _NUMBERED.fullmatch(heading):
            label = fold_heading(match[1])
            role = "response" if label in _RESPONSE else "prompt" if label in _QUESTION else "rubric"
            numbered.setdefault(match[2], {}).setdefault(role, column)
    marks = _marks(table)
    # Every quiz has a 'Question 1', so the file's name tells them apart.
    quiz = re.sub(r"[-_ ]*responses.*", "", PurePath(table.name).stem, flags=re.IGNORECASE)[
        :_QUIZ_NAME_LENGTH
    ]
    questions = []
    for number, roles in numbered.items():
        if "response" in roles:
            score, maximum = marks.get(number, (None, None))
            questions.append(
                QuestionColumns(
                    response=roles["response"],
                    name=f"{quiz} Question {number}".strip(),
                    prompt=roles.get("prompt"),
                    rubric=roles.get("rubric"),
                    score=score,
                    maximum=maximum,
                    marked_by_lms=_is_multiple_choice(table, roles),
                )
            )
    if not questions:
        return None
    student = filled_column(table, "email", "school_id", "username")
    return Columns(
        layout="moodle", questions=tuple(questions), student=student, names=(1, 0), attempt=_started(table)
    )


def is_no_attempt(row: list[str], columns: Columns) -> bool:
    """Whether a row has no start time and no answer: it holds averages, or a student who made no attempt."""
    answered = any(row[question.response].strip(f" {NO_ANSWER}") for question in columns.questions)
    return not answered and columns.attempt is not None and not row[columns.attempt].strip(f" {NO_ANSWER}")


def is_grades_report(table: Table) -> bool:
    return bool(_marks(table)) and moodle_columns(table) is None


def join_reports(tables: Sequence[Table]) -> list[Table]:
    """The tables, with a Grades report's marks added to the Responses report of the same attempts."""
    grades = [table for table in tables if is_grades_report(table)]
    if not grades:
        return list(tables)
    if not any(map(moodle_columns, tables)):
        raise InputError(
            f"{grades[0].name} is Moodle's Grades report, which has marks but no text. "
            "Give it together with the Responses report."
        )
    others = (table for table in tables if not is_grades_report(table))
    return [_join(table, grades[0]) if moodle_columns(table) else table for table in others]


def _join(responses: Table, grades: Table) -> Table:
    shared = [
        kind
        for kind in ("email", "school_id", "username")
        if None not in (filled_column(responses, kind), filled_column(grades, kind))
    ]

    def attempts(table: Table) -> list[tuple[str, str]]:
        student, started = filled_column(table, *shared), _started(table)
        return [
            (
                cell_at(row, student).strip().casefold() or fold_heading(" ".join(row[:2])),
                fold_heading(cell_at(row, started)),
            )
            for row in table.rows
        ]

    graded: dict[tuple[str, str], list[str]] = {}
    for index, (attempt, row) in enumerate(zip(attempts(grades), grades.rows, strict=True)):
        if graded.setdefault(attempt, row) != row:
            message = "An earlier row has the same student and start time, so the marks cannot be matched."
            raise grades.problem(index, None, message).error()
    matched = [graded.get(attempt) for attempt in attempts(responses)]
    if not any(matched):
        raise InputError(f"{grades.name} and {responses.name} share no attempt. Are they of the same quiz?")
    marks = {
        grades.header[column]: [row[column] if row else "" for row in matched]
        for column, _ in _marks(grades).values()
    }
    return responses.with_columns(marks)
