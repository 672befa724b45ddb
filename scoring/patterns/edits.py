"""The edits that people make to a scheme: one typed log, stored apart from the suggestions."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from scoring.errors import InputError
from scoring.patterns.scheme import Band, Graph, Group, Idea, Mark, Pattern, Rule, Tag, ValueSetting
from scoring.rubrics.parsed import ChosenPart, Corrections


class _Edit(Struct, frozen=True, kw_only=True, tag_field="type", tag=True, omit_defaults=True):
    pass


class DecideAlternative(_Edit, frozen=True, kw_only=True):
    """Accept or reject a word or phrase for a class. It need not have been suggested."""

    word: str
    alternative: str
    decision: Literal["accept", "reject"]


class AddIdea(_Edit, frozen=True, kw_only=True):
    idea: str
    text: str
    misconception: bool = False
    graph: Graph | None = None
    """Drawn from the text when the edit is made and then kept, since later edits name its parts.

    A criterion of quality has an empty one.
    """


class IdeaEdit(_Edit, frozen=True, kw_only=True):
    """An edit of one idea. `base` is the suggestion that it pins, so that regenerating loses nothing."""

    idea: str
    base: Idea | None = None


class ChangeIdea(IdeaEdit, frozen=True, kw_only=True):
    """Set the fields that are given. A new `text` draws a new graph."""

    name: str | None = None
    text: str | None = None
    graph: Graph | None = None
    points: float | None = None
    feedback: str | None = None
    misconception: bool | None = None
    group: str | None = None
    requires: tuple[str, ...] | None = None
    value: ValueSetting | None = None


class DeleteIdea(IdeaEdit, frozen=True, kw_only=True):
    pass


class MergeIdeas(IdeaEdit, frozen=True, kw_only=True):
    """Make another idea a wording of this one."""

    other: str
    other_base: Idea | None = None


class AddMark(IdeaEdit, frozen=True, kw_only=True):
    mark: Mark


class RemoveMark(_Edit, frozen=True, kw_only=True):
    mark: str


class GraphEdit(IdeaEdit, frozen=True, kw_only=True):
    wording: int = 0
    """Which of `Idea.graphs`."""
    seen: Graph | None = None
    """That graph when the edit was made, by which its parts are found again in a corrected rubric."""


class SetEdge(GraphEdit, frozen=True, kw_only=True):
    """Add an edge, or change its gap."""

    source: int
    target: int
    gap: int
    exact: bool = False


class RemoveEdge(GraphEdit, frozen=True, kw_only=True):
    source: int
    target: int


class ReverseEdge(GraphEdit, frozen=True, kw_only=True):
    source: int
    target: int


class SplitVertex(GraphEdit, frozen=True, kw_only=True):
    """Start a new vertex at a word."""

    word: int


class MergeVertices(GraphEdit, frozen=True, kw_only=True):
    vertex: int
    other: int


class RetagVertex(GraphEdit, frozen=True, kw_only=True):
    vertex: int
    tag: Tag


class DropVertex(GraphEdit, frozen=True, kw_only=True):
    vertex: int


class RequireWord(GraphEdit, frozen=True, kw_only=True):
    """Make a word required or optional. To require a preposition is to keep it."""

    word: int
    required: bool


class SetOrder(GraphEdit, frozen=True, kw_only=True):
    ordered: bool | None = None
    same_sentence: bool | None = None


class SetPattern(_Edit, frozen=True, kw_only=True):
    """Add or replace a typed regex, or pin a mined pattern as given. `base` is its idea, as in `IdeaEdit`."""

    pattern: Pattern
    base: Idea | None = None


class DeletePattern(_Edit, frozen=True, kw_only=True):
    pattern: str


class SetGroup(_Edit, frozen=True, kw_only=True):
    group: Group


class DeleteGroup(_Edit, frozen=True, kw_only=True):
    group: str


class SetMarking(_Edit, frozen=True, kw_only=True):
    marking: tuple[Band, ...]


class SetRule(_Edit, frozen=True, kw_only=True):
    """`base` is the rule's idea, as in `IdeaEdit`."""

    rule: Rule
    base: Idea | None = None


class DeleteRule(_Edit, frozen=True, kw_only=True):
    rule: str


class KeepIdeas(_Edit, frozen=True, kw_only=True):
    """Draw no more ideas from responses. An imported item keeps those that it came with."""


class ReadLine(_Edit, frozen=True, kw_only=True):
    """Say what part a line of the rubric plays. The suggestions are then made from that reading."""

    line: str
    part: ChosenPart


Edit = (
    DecideAlternative | AddIdea | ChangeIdea | DeleteIdea | MergeIdeas | AddMark | RemoveMark
    | SetEdge | RemoveEdge | ReverseEdge | SplitVertex | MergeVertices | RetagVertex | DropVertex
    | RequireWord | SetOrder | SetPattern | DeletePattern | SetGroup | DeleteGroup | SetMarking
    | SetRule | DeleteRule | KeepIdeas | ReadLine
)  # fmt: skip


def bases_of(edit: Edit) -> list[Idea]:
    """The suggestions that an edit pins."""
    return [base for name in ("base", "other_base") if (base := getattr(edit, name, None))]


def corrections_in(edits: Iterable[Edit]) -> Corrections:
    """The latest word on each line of the rubric."""
    return tuple({edit.line: edit.part for edit in edits if isinstance(edit, ReadLine)}.items())


def changes_of(edit: ChangeIdea) -> dict[str, object]:
    """The fields of the idea that an edit sets."""
    fields = msgspec.structs.asdict(edit).items()
    return {name: value for name, value in fields if value is not None and name not in ("idea", "base")}


def edit_to_data(edit: Edit) -> dict[str, object]:
    """An edit as JSON-ready data."""
    data: dict[str, object] = msgspec.json.decode(msgspec.json.encode(edit))
    return data


def edits_from_data(data: Iterable[object]) -> tuple[Edit, ...]:
    try:
        return msgspec.convert(list(data), tuple[Edit, ...])
    except msgspec.ValidationError as error:
        raise InputError(f"An edit could not be read: {error}.") from error
