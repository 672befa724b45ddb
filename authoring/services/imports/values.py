"""What a person chose for an import, and what came of it. Neither holds a student's text or name."""

from typing import Literal

import msgspec
from msgspec import Struct

from authoring.models import Import
from scoring.formats import Columns
from scoring.items import Scale

# An item's id, or what else becomes of the rows that a file has under one name: "mark" keeps the LMS's marks.
Target = int | Literal["new", "mark", "skip"]
# The id of a stored row, or a new one.
Pick = int | Literal["new"]


class Choices(Struct, frozen=True, kw_only=True):
    """Whatever is not chosen is guessed."""

    table: int = 0
    no_header: bool = False
    columns: Columns | None = None
    targets: dict[str, Target] = {}
    maxima: dict[str, float] = {}
    """The highest score of each new item."""
    halves: bool = False
    """Whether those items take half points."""
    other_text: Literal["replace", "add", "replace_by_id"] | None = None
    """What to do where a known response comes with another text. The last adds where the row has no id."""
    skip_problems: bool = False
    may_create: bool = True
    """False for a token that may do less than its maker."""
    as_admin: bool = True
    """False for a token that may not see all the classes that its maker sees."""
    for_class: bool = False
    """A teacher is setting up her class's assignment, and not filling a project's items."""
    school_class: Pick | None = None
    class_name: str = ""
    assignment: Pick | None = None
    title: str = ""
    prompts: dict[str, str] = {}
    rubrics: dict[str, str] = {}
    """The model answer of each new item."""
    students: dict[int, Pick] = {}
    """A person's word on who a row's student is, by the first row that she has."""
    match_names: Literal["likely", "all"] | None = None
    """Whether a person has confirmed the names that a preview matched, or vouches for every name."""


class Guess(Struct, frozen=True):
    """What a question was taken to be worth, until a file stated it."""

    points: float | None
    scale: Scale | None
    """Its item's, if the file changed that too."""


class Outcome(Struct, kw_only=True):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    left_out: int = 0
    """Responses to items that were not chosen."""
    scored: int = 0
    overlong: int = 0
    repeats: int = 0
    marks: int = 0
    """The LMS's own, for questions that are not graded here."""
    problem_rows: list[int] = []
    items: list[int] = []
    new_items: list[int] = []
    questions: list[int] = []
    """Which of the file's columns of responses gave any."""
    stated: dict[int, float] = {}
    """By the id of a question, the points that this import says it is worth."""
    guesses: dict[int, Guess] = {}
    """By the id of a question, what those points replaced."""


def choices_of(batch: Import) -> Choices:
    return msgspec.convert(batch.choices, Choices, str_keys=True)


def stored_choices(choices: Choices) -> dict[str, object]:
    return dict(msgspec.to_builtins(choices, str_keys=True))


def outcome_of(batch: Import) -> Outcome:
    return msgspec.convert(batch.outcome, Outcome, str_keys=True)
