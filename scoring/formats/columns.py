"""Which column of a table of responses holds what."""

from typing import Literal

from msgspec import Struct

Layout = Literal["long", "wide", "canvas", "new_quizzes", "moodle", "google", "microsoft"]

NAME_LENGTH = 80
"""Of an item that is named by its question."""

LAYOUT_NAMES: dict[Layout, str] = {
    "long": "A row for each response",
    "wide": "A row for each student, a column for each item",
    "canvas": "Canvas Student Analysis",
    "new_quizzes": "Canvas New Quizzes Student Analysis",
    "moodle": "Moodle Responses report",
    "google": "Google Forms quiz",
    "microsoft": "Microsoft Forms quiz",
}


class QuestionColumns(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A column of responses, with the columns that belong to it."""

    response: int
    name: str = ""
    """The item's name, where no column gives it."""
    item: int | None = None
    score: int | None = None
    score2: int | None = None
    prompt: int | None = None
    """Where a row has no item column, different prompts in this column are different items."""
    rubric: int | None = None
    source: int | None = None
    """The text to restate, which makes the item a paraphrase item."""
    wording: str = ""
    """The question as the heading words it."""
    maximum: float | None = None
    marked_by_lms: bool = False
    """Students chose among given answers, and the quiz tool marked them."""

    @property
    def wording_column(self) -> int | None:
        return self.prompt if self.source is None else self.source

    @property
    def naming_column(self) -> int | None:
        """The one that says which item a row answers."""
        return self.wording_column if self.item is None else self.item


class Columns(Struct, frozen=True, kw_only=True, omit_defaults=True):
    layout: Layout
    questions: tuple[QuestionColumns, ...]
    id: int | None = None
    student: int | None = None
    """The identifier that responses are filed under."""
    identifiers: tuple[int, ...] = ()
    """The student's other ids, username or email address."""
    names: tuple[int, ...] = ()
    """The student's name, in one column or two."""
    attempt: int | None = None
    """What tells one student's attempts apart."""
    groups: tuple[int, ...] = ()
    unsure: tuple[int, ...] = ()
    """Columns of scores in which 0 may mean 'not graded yet', and so is not taken as a score."""
