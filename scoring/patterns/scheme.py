"""An item's scheme, as frozen data that turns into JSON and back."""

from typing import Literal

from msgspec import Struct

Tag = Literal["noun", "verb", "adjective", "adverb"]
Status = Literal["suggested", "accepted", "rejected"]
Reason = Literal[
    "synonym", "broader", "narrower", "part", "whole", "sibling", "definition",
    "direction", "wording", "misspelling", "context", "marked", "typed",
]  # fmt: skip
ValueKind = Literal["number", "expression", "formula", "symbol", "yes or no", "list", "code"]

DEFAULT_GAP = 4
MAX_GAP = 30
MAX_IDEAS = 100
MAX_IDEA_CHARACTERS = 500


class Alternative(Struct, frozen=True, kw_only=True):
    """Another way to say a class's head word: a word or a phrase."""

    text: str
    forms: tuple[str, ...]
    reason: Reason
    status: Status = "suggested"
    top_uses: int = 0
    """How many top-scoring responses used it when it was suggested."""
    reads_as: str = ""
    """Once accepted: the form of the head that the person named, which replaces it in the normal form."""


class WordClass(Struct, frozen=True, kw_only=True):
    """A head word with its alternatives. A scheme has one class for a head, whichever ideas use it."""

    head: str
    forms: tuple[str, ...]
    alternatives: tuple[Alternative, ...] = ()

    @property
    def matching_forms(self) -> frozenset[str]:
        """Every word or phrase of the normal form that counts as this class."""
        live = {form for a in self.alternatives if a.status != "rejected" for form in a.forms}
        return frozenset({self.head, *self.forms, *live}) - self.rejected_forms

    @property
    def rejected_forms(self) -> set[str]:
        return {form for a in self.alternatives if a.status == "rejected" for form in a.forms} - {self.head}


class Step(Struct, frozen=True, cache_hash=True):
    """One word class in a chain, at most `gap` words after the step before, in the same sentence."""

    head: str
    negated: bool = False
    gap: int = 0
    others: tuple[str, ...] = ()
    """Heads of classes that do as well here, as where a rubric says "size or type"."""


Chain = tuple[Step, ...]


class Pattern(Struct, frozen=True, kw_only=True, cache_hash=True):
    """Chains that must all occur, in any order; or else a regex that a person typed.

    A token pattern's chains have one step each, and a phrase pattern is one chain.
    """

    id: str
    kind: Literal["idea", "token", "phrase", "mined", "typed"]
    chains: tuple[Chain, ...] = ()
    unless: tuple[Chain, ...] = ()
    """Chains that must not occur."""
    same_sentence: bool = False
    regex: str = ""
    idea: str = ""
    """The id of the key idea that it belongs to or supports, if any."""
    lowers: bool = False
    """Whether a match speaks for a lower score."""
    pinned: bool = False

    @property
    def is_phrases(self) -> bool:
        """Whether its heads are words and phrases that a person typed into a rule, and not word classes."""
        return (self.id, self.kind) == ("rule", "token")


class Word(Struct, frozen=True, kw_only=True):
    """A word of a graph. An idea is found by its required words; the optional ones add evidence."""

    id: int
    text: str
    head: str
    required: bool = True
    negated: bool = False
    function: bool = False
    """A preposition, conjunction or auxiliary: a gap in patterns, unless it is required."""
    instead_of: int | None = None
    """The id of the word that this one may replace, after "or". It is required when that word is."""


class Vertex(Struct, frozen=True):
    id: int
    tag: Tag
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(f"not {word.text}" if word.negated else word.text for word in self.words)


class Edge(Struct, frozen=True):
    """The source vertex comes before the target, with at most `gap` other words between them."""

    source: int
    target: int
    gap: int = DEFAULT_GAP
    exact: bool = False
    """Whether a person set the gap. A suggested gap also leaves room for the vertices' optional words."""


class Graph(Struct, frozen=True, kw_only=True):
    vertices: tuple[Vertex, ...] = ()
    edges: tuple[Edge, ...] = ()
    ordered: bool = True
    """Whether the idea is found only where the edges' order holds."""
    same_sentence: bool = False

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for vertex in self.vertices for word in vertex.words)


class ValueSetting(Struct, frozen=True, kw_only=True):
    """A teacher's word on how an idea's value is compared. What is left empty is read from the rubric."""

    kind: ValueKind | Literal["", "words"] = ""
    """With "words", the idea is not compared as a value."""
    tolerance: str = ""
    """As typed: "0.2" or "5%"."""
    unit: str = ""
    unit_required: bool | None = None


class Idea(Struct, frozen=True, kw_only=True):
    """One thing that a response should say or, for a misconception, must not say."""

    id: str
    text: str
    graph: Graph
    source: Literal["rubric", "responses", "teacher"] = "rubric"
    name: str = ""
    wordings: tuple[Graph, ...] = ()
    """Other ways to say it, as after a merge. Any one of them finds the idea."""
    accepted: tuple[str, ...] = ()
    """Answers that the rubric or a teacher accepts for it, as text."""
    rejected: tuple[str, ...] = ()
    """Answers that the rubric or a teacher says do not earn it, as text."""
    notes: tuple[str, ...] = ()
    """The rubric's notes to markers that bear on it, such as "Units required" or "± 0.2"."""
    value: ValueSetting = ValueSetting()
    ignored: tuple[str, ...] = ()
    """Answers that neither earn it nor count against it, as text."""
    criterion: bool = False
    """Whether it describes quality and names no content, so that it is learned from scores and not found."""
    points: float = 1.0
    feedback: str = ""
    """What a student is told who misses the idea, or states the misconception."""
    misconception: bool = False
    group: str = ""
    requires: tuple[str, ...] = ()
    """Ids of ideas or groups. The idea counts only where at least one of them does."""
    origin: "Idea | None" = None
    """The suggestion as it was when an edit pinned it."""

    @property
    def pinned(self) -> bool:
        return self.origin is not None or self.source == "teacher"

    @property
    def label(self) -> str:
        return self.name or self.text

    @property
    def graphs(self) -> tuple[Graph, ...]:
        return (self.graph, *self.wordings)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for graph in self.graphs for word in graph.words)


class Group(Struct, frozen=True, kw_only=True):
    """Ideas whose points count together up to a cap."""

    id: str
    name: str
    cap: float


class Band(Struct, frozen=True):
    """A row of the marking table: at least this many idea points earn this score."""

    points: float
    score: float


class Rule(Struct, frozen=True, kw_only=True):
    """A binding consequence of finding (or missing) an idea or a pattern, whatever the model says."""

    id: str
    name: str
    action: Literal["cap", "minimum", "review"]
    score: float = 0.0
    idea: str = ""
    pattern: Pattern | None = None
    when_missing: bool = False


class Mark(Struct, frozen=True, kw_only=True):
    """A person's word that some text does, or does not, express an idea: one of its test cases."""

    id: str
    idea: str
    text: str
    expresses: bool
    response: str = ""


class Example(Struct, frozen=True):
    """A whole answer that the rubric lists, with the score that it lists it under."""

    text: str
    score: float


class Scheme(Struct, frozen=True, kw_only=True):
    ideas: tuple[Idea, ...] = ()
    classes: tuple[WordClass, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    """Mined and typed patterns. Those of the ideas derive from their graphs."""
    groups: tuple[Group, ...] = ()
    marking: tuple[Band, ...] = ()
    rules: tuple[Rule, ...] = ()
    marks: tuple[Mark, ...] = ()
    examples: tuple[Example, ...] = ()
    unread: tuple[str, ...] = ()
    """Lines of the rubric that could not be read."""
    open_ended: bool = False
    """Whether the rubric says that other valid points count too."""
    vocabulary: tuple[str, ...] = ()
    """The item's own words, likeliest first, toward which spelling is repaired."""
    terms: tuple[str, ...] = ()
    """The words of the rubric, prompt and passage, which spelling repair never changes."""
