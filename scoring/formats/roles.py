"""Columns as a person corrects them: one role for each."""

from collections.abc import Sequence

from msgspec.structs import replace

from scoring.formats.columns import Columns, QuestionColumns
from scoring.formats.layouts import named_questions
from scoring.formats.tables import Table

ROLES = {
    "": "Not used",
    "response": "Responses",
    "score": "Score",
    "score2": "Second rater's score",
    "item": "Item",
    "id": "Response id",
    "student": "Student id",
    "names": "Student name",
    "groups": "Subgroup",
    "attempt": "Attempt",
    "prompt": "Question text",
    "rubric": "Model answer",
    "source": "Text to paraphrase",
}
_OF_A_QUESTION = ("score", "score2", "item", "prompt", "rubric", "source")


def roles_of(columns: Columns, width: int) -> list[str]:
    roles: dict[int | None, str] = dict.fromkeys(columns.groups, "groups")
    roles |= dict.fromkeys(columns.names, "names")
    roles |= {columns.attempt: "attempt", columns.id: "id"}
    roles |= dict.fromkeys((columns.student, *columns.identifiers), "student")
    for question in columns.questions:
        roles |= {getattr(question, role): role for role in (*_OF_A_QUESTION, "response")}
    return [roles.get(column, "") for column in range(width)]


def with_roles(table: Table, guessed: Columns, roles: Sequence[str]) -> Columns:
    """The guessed columns, corrected. What the guess knew of a question, such as its maximum, is kept."""
    if list(roles) == roles_of(guessed, len(roles)):
        return guessed
    having = {role: [column for column, each in enumerate(roles) if each == role] for role in ROLES}
    responses = having["response"]
    layout = guessed.layout
    if layout in ("long", "wide"):
        layout = "long" if len(responses) == 1 and (layout == "long" or having["item"]) else "wide"
    known = {question.response: question for question in guessed.questions if layout == guessed.layout}
    questions = [
        known.get(fresh.response) or (replace(fresh, name="", wording="") if layout == "long" else fresh)
        for fresh in named_questions(table, [(column, None, None) for column in responses])
    ]
    for role in _OF_A_QUESTION:
        owned = _column_of_each_question(questions, role, having[role])
        questions = [replace(question, **{role: owned.get(question.response)}) for question in questions]
    students = sorted(having["student"], key=lambda column: column != guessed.student)
    return Columns(
        layout=layout,
        questions=tuple(questions),
        id=min(having["id"], default=None),
        student=students[0] if students else None,
        identifiers=tuple(students[1:]),
        attempt=min(having["attempt"], default=None),
        names=guessed.names if sorted(guessed.names) == having["names"] else tuple(having["names"]),
        groups=tuple(having["groups"]),
        unsure=tuple(column for column in guessed.unsure if roles[column] == "score"),
    )


def _column_of_each_question(
    questions: list[QuestionColumns], role: str, columns: list[int]
) -> dict[int, int]:
    """Each question's column of a role: as guessed, in order if there is one each, or else the next along."""
    responses = [question.response for question in questions]
    if len(columns) == len(responses):
        return dict(zip(responses, columns, strict=True))
    owned = {each.response: getattr(each, role) for each in questions if getattr(each, role) in columns}
    for column in sorted(set(columns) - set(owned.values())) if responses else ():
        owned.setdefault(max((each for each in responses if each < column), default=responses[0]), column)
    return owned
