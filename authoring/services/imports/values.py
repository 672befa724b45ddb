"""What a person chose for an import, and what came of it. Neither holds a student's text or name."""

from typing import Literal

import msgspec
from msgspec import Struct

from authoring.models import Import
from scoring.formats import Columns

# An item's id, or what else becomes of the rows that a file has under one name.
Target = int | Literal["new", "skip"]


class Choices(Struct, frozen=True, kw_only=True):
    """Whatever is not chosen is guessed."""

    table: int = 0
    no_header: bool = False
    columns: Columns | None = None
    targets: dict[str, Target] = {}
    maxima: dict[str, float] = {}
    """The highest score of each new item."""
    other_text: Literal["replace", "add", "replace_by_id"] | None = None
    """What to do where a known response comes with another text. The last adds where the row has no id."""
    skip_problems: bool = False
    may_create: bool = True
    """False for a token that may do less than its maker."""


class Outcome(Struct, kw_only=True):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    left_out: int = 0
    """Responses to items that were not chosen."""
    scored: int = 0
    overlong: int = 0
    repeats: int = 0
    problem_rows: list[int] = []
    items: list[int] = []
    new_items: list[int] = []
    questions: list[int] = []
    """Which of the file's columns of responses gave any."""
    builds_on: list[int] = []
    """The imports that brought what this one met again."""


def choices_of(batch: Import) -> Choices:
    return msgspec.convert(batch.choices, Choices)


def outcome_of(batch: Import) -> Outcome:
    return msgspec.convert(batch.outcome, Outcome)
