"""Editing a word-order graph."""

from typing import Any, get_args

from django import forms

from authoring.forms.workbench.base import Choices, EditForm
from scoring.patterns import (
    DEFAULT_GAP,
    MAX_GAP,
    DropVertex,
    Edge,
    Edit,
    Graph,
    MergeVertices,
    RemoveEdge,
    RequireWord,
    RetagVertex,
    ReverseEdge,
    SetEdge,
    SetOrder,
    SplitVertex,
    Tag,
    Vertex,
)

_EDGE = (("gap", "Change the gap"), ("reverse-edge", "Reverse"), ("remove-edge", "Remove"))
_VERTEX = (
    ("add-edge", "Add an edge"),
    ("split", "Split"),
    ("join", "Merge"),
    ("retag", "Retag"),
    ("drop", "Drop"),
)


def _gap_field() -> forms.IntegerField:
    return forms.IntegerField(label="Most other words between them", min_value=0, max_value=MAX_GAP)


class GraphForm(EditForm):
    @property
    def graph(self) -> Graph:
        return self.part("wording", dict(enumerate(self.idea.graphs)))

    @property
    def place(self) -> dict[str, Any]:
        return {
            "idea": self.idea.id,
            "wording": self.part("wording", {n: n for n in range(len(self.idea.graphs))}),
        }


class OrderForm(GraphForm):
    kind = "order"
    title = "Word order"

    ordered = forms.BooleanField(
        label="The required words must come in the order of the arrows", required=False
    )
    same_sentence = forms.BooleanField(label="They must all be in one sentence", required=False)

    def prepare(self) -> None:
        self.start(ordered=self.graph.ordered, same_sentence=self.graph.same_sentence)

    def edits(self) -> list[Edit]:
        # Against the graph, since an offer opens the form with its change already made.
        given = {name: self.cleaned_data[name] for name in ("ordered", "same_sentence")}
        changed = {name: value for name, value in given.items() if value != getattr(self.graph, name)}
        return [SetOrder(**self.place, **changed)] if changed else []


class WordForm(GraphForm):
    kind = "word"

    def prepare(self) -> None:
        self.word = word = self.part("word", {word.id: word for word in self.graph.words})
        if word.required:
            self.title, self.button = f"Make “{word.text}” optional", "Make it optional"
            self.intro = "The idea then matches without it."
        elif word.function:
            self.title, self.button = f"Keep “{word.text}”", "Keep it"
            self.intro = "Small words are skipped. One that you keep must come before the word after it."
        else:
            self.title, self.button = f"Make “{word.text}” required", "Make it required"
            self.intro = (
                "The idea is then found only in responses that have this word, or one of its alternatives."
            )

    def edits(self) -> list[Edit]:
        return [RequireWord(**self.place, word=self.word.id, required=not self.word.required)]


class EdgeForm(GraphForm):
    others = _EDGE

    def prepare(self) -> None:
        from scoring.patterns import edge_gap

        graph = self.graph
        self.edge: Edge = self.part("edge", {f"{edge.source}-{edge.target}": edge for edge in graph.edges})
        vertices = {vertex.id: vertex for vertex in graph.vertices}
        ends = vertices[self.edge.source], vertices[self.edge.target]
        self.title = f"“{ends[0].text}” comes before “{ends[1].text}”"
        if not graph.ordered:
            self.intro = "Word order is off for this idea, so its edges shape only its phrase patterns."
        elif bare := [v for v in ends if not any(word.required for word in v.words)]:
            self.intro = f"“{bare[0].text}” is optional, so the gaps on either side of it add up."
        self.start(gap=edge_gap(graph, self.edge))

    @property
    def ends(self) -> dict[str, Any]:
        return {**self.place, "source": self.edge.source, "target": self.edge.target}


class GapForm(EdgeForm):
    kind = "gap"

    gap = _gap_field()

    def edits(self) -> list[Edit]:
        return [SetEdge(**self.ends, gap=self.cleaned_data["gap"], exact=True)] if self.changed("gap") else []


class ReverseEdgeForm(EdgeForm):
    kind = "reverse-edge"
    button = "Reverse it"

    def prepare(self) -> None:
        super().prepare()
        self.intro = "" if self.graph.ordered else "Reversing an edge turns word order on for this idea."

    def edits(self) -> list[Edit]:
        return [ReverseEdge(**self.ends)]


class RemoveEdgeForm(EdgeForm):
    kind = "remove-edge"
    button = "Remove it"
    removes = True

    def edits(self) -> list[Edit]:
        return [RemoveEdge(**self.ends)]


class VertexForm(GraphForm):
    others = _VERTEX

    def prepare(self) -> None:
        self.vertex: Vertex = self.part("vertex", {vertex.id: vertex for vertex in self.graph.vertices})
        self.title = f"“{self.vertex.text}”"

    @property
    def other_vertices(self) -> Choices:
        """From the next one onward, and then round to the start."""
        vertices = self.graph.vertices
        at = vertices.index(self.vertex)
        return [(vertex.id, vertex.text) for vertex in (*vertices[at + 1 :], *vertices[:at])]


class AddEdgeForm(VertexForm):
    kind = "add-edge"
    button = "Add the edge"
    intro = "An edge that you draw turns word order on for this idea."

    target = forms.TypedChoiceField(label="Must come before", coerce=int)
    gap = _gap_field()

    def prepare(self) -> None:
        from scoring.patterns import edge_gap

        super().prepare()
        linked = {str(edge.target): edge for edge in self.graph.edges if edge.source == self.vertex.id}
        self.offer("target", sorted(self.other_vertices, key=lambda choice: str(choice[0]) in linked))
        drawn_over = linked.get(self.about.get("target", ""))
        self.start(gap=edge_gap(self.graph, drawn_over) if drawn_over else DEFAULT_GAP)

    def edits(self) -> list[Edit]:
        source, target = self.vertex.id, self.cleaned_data["target"]
        drawn = SetEdge(**self.place, source=source, target=target, gap=self.cleaned_data["gap"], exact=True)
        pairs = {(edge.source, edge.target) for edge in self.graph.edges}
        if (target, source) in pairs:
            return [ReverseEdge(**self.place, source=target, target=source), drawn]
        if (source, target) in pairs and not self.graph.ordered:
            return [drawn, SetOrder(**self.place, ordered=True)]
        return [drawn]


class SplitForm(VertexForm):
    kind = "split"
    button = "Split it"

    at = forms.TypedChoiceField(label="Start a new vertex at", coerce=int)

    def prepare(self) -> None:
        super().prepare()
        self.intro = "" if self.vertex.words[1:] else "A vertex of one word cannot be split."
        self.offer("at", [(word.id, word.text) for word in self.vertex.words[1:]])

    def edits(self) -> list[Edit]:
        return [SplitVertex(**self.place, word=self.cleaned_data["at"])]


class JoinForm(VertexForm):
    kind = "join"
    button = "Merge them"

    other = forms.TypedChoiceField(label="Merge with", coerce=int)

    def prepare(self) -> None:
        super().prepare()
        self.offer("other", self.other_vertices)

    def edits(self) -> list[Edit]:
        return [MergeVertices(**self.place, vertex=self.vertex.id, other=self.cleaned_data["other"])]


class RetagForm(VertexForm):
    kind = "retag"
    intro = "The part of speech decides a word's dictionary form: “leaves” is “leaf” or “leave”."

    tag = forms.ChoiceField(label="Part of speech", widget=forms.RadioSelect)

    def prepare(self) -> None:
        super().prepare()
        self.start(tag=self.vertex.tag)
        self.offer("tag", [(tag, tag) for tag in get_args(Tag)])

    def edits(self) -> list[Edit]:
        changed = self.changed("tag")
        return [RetagVertex(**self.place, vertex=self.vertex.id, **changed)] if changed else []


class DropForm(VertexForm):
    kind = "drop"
    button = "Drop it"
    intro = "Its words leave the graph and every pattern of this idea."
    removes = True

    def edits(self) -> list[Edit]:
        return [DropVertex(**self.place, vertex=self.vertex.id)]
