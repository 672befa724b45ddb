"""What each edit does to a word-order graph."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.patterns import edits
from scoring.patterns.scheme import MAX_GAP, Edge, Graph, Vertex, Word
from scoring.text.lexicon import lemma

Part = TypeVar("Part")

SPLIT_IDS = 1_000
"""A split's new vertex has this plus its first word's id, which holds if an earlier split is undone."""


def edit_graph(graph: Graph, edit: edits.GraphEdit) -> Graph:
    """Raises InputError where the edit names a part that is gone, or would leave nothing to find."""
    edited = _edit(graph, edit)
    if not any(word.required and not word.function for word in edited.words):
        raise InputError("An idea needs at least one required word. Require another word first.")
    return edited


def _edit(graph: Graph, edit: edits.GraphEdit) -> Graph:
    match edit:
        case edits.SetEdge():
            others = _without(graph, edit.source, edit.target)
            # To draw an edge is to ask for an order; to widen one is not.
            ordered = graph.ordered or len(others) == len(graph.edges)
            edge = Edge(edit.source, edit.target, edit.gap, edit.exact)
            return replace(_connect(graph, others, edge), ordered=ordered)
        case edits.RemoveEdge():
            edge = _edge(graph, edit.source, edit.target)
            return replace(graph, edges=_without(graph, edge.source, edge.target))
        case edits.ReverseEdge():
            edge = _edge(graph, edit.source, edit.target)
            others = _without(graph, edge.source, edge.target)
            turned = replace(edge, source=edge.target, target=edge.source)
            return replace(_connect(graph, others, turned), ordered=True)
        case edits.SplitVertex():
            return _split(graph, edit.word)
        case edits.MergeVertices():
            return _merge(graph, _vertex(graph, edit.vertex), _vertex(graph, edit.other))
        case edits.RetagVertex():
            vertex = _vertex(graph, edit.vertex)
            words = tuple(w if w.function else replace(w, head=lemma(w.text, edit.tag)) for w in vertex.words)
            return _swap(graph, vertex, Vertex(vertex.id, edit.tag, words))
        case edits.DropVertex():
            return _drop(graph, _vertex(graph, edit.vertex))
        case edits.RequireWord():
            word = _word(graph, edit.word)[1]
            leader = word.id if word.instead_of is None else word.instead_of
            return with_words(
                graph,
                (replace(w, required=edit.required) for w in graph.words if leader in (w.id, w.instead_of)),
            )
        case edits.SetOrder():
            given = {"ordered": edit.ordered, "same_sentence": edit.same_sentence}
            return replace(graph, **{name: value for name, value in given.items() if value is not None})
    raise TypeError(edit)


def with_words(graph: Graph, changed: Iterable[Word]) -> Graph:
    by_id = {word.id: word for word in changed}
    vertices = (replace(v, words=tuple(by_id.get(word.id, word) for word in v.words)) for v in graph.vertices)
    return replace(graph, vertices=tuple(vertices))


def _connect(graph: Graph, others: tuple[Edge, ...], edge: Edge) -> Graph:
    source, target = _vertex(graph, edge.source), _vertex(graph, edge.target)
    if not 0 <= edge.gap <= MAX_GAP:
        raise InputError(f"A gap is between 0 and {MAX_GAP} words.")
    if source is target:
        raise InputError("An edge joins two different vertices.")
    if _reaches(others, target.id, source.id):
        raise InputError(
            f"“{target.text}” already comes before “{source.text}”. Remove or reverse that edge."
        )
    return replace(graph, edges=tuple(sorted((*others, edge), key=lambda each: (each.source, each.target))))


def _reaches(edges: tuple[Edge, ...], start: int, goal: int) -> bool:
    reached = [start]
    for at in reached:
        reached += {edge.target for edge in edges if edge.source == at}.difference(reached)
    return goal in reached


def _split(graph: Graph, word_id: int) -> Graph:
    vertex, word = _word(graph, word_id)
    if not (cut := vertex.words.index(word)):
        raise InputError(f"“{word.text}” already starts its vertex.")
    second = Vertex(SPLIT_IDS + word.id, vertex.tag, vertex.words[cut:])
    onward = (replace(edge, source=second.id) if edge.source == vertex.id else edge for edge in graph.edges)
    split = _swap(graph, vertex, replace(vertex, words=vertex.words[:cut]), second)
    return replace(split, edges=(*onward, Edge(vertex.id, second.id)))


def _merge(graph: Graph, kept: Vertex, other: Vertex) -> Graph:
    if kept is other:
        raise InputError("Choose two different vertices to merge.")
    first, second = sorted((kept, other), key=graph.vertices.index)
    merged = replace(first, tag=kept.tag, words=first.words + second.words)
    moved = {second.id: first.id}
    edges: tuple[Edge, ...] = ()
    for edge in graph.edges:
        source, target = moved.get(edge.source, edge.source), moved.get(edge.target, edge.target)
        if not _reaches(edges, target, source) and not any(
            (e.source, e.target) == (source, target) for e in edges
        ):
            edges += (replace(edge, source=source, target=target),)
    return replace(_swap(_swap(graph, second), first, merged), edges=edges)


def _drop(graph: Graph, vertex: Vertex) -> Graph:
    """What came before the vertex still comes before what came after it."""
    edges = {(e.source, e.target): e for e in graph.edges if vertex.id not in (e.source, e.target)}
    for into in (edge for edge in graph.edges if edge.target == vertex.id):
        for out in (edge for edge in graph.edges if edge.source == vertex.id):
            gap = min(into.gap + len(vertex.words) + out.gap, MAX_GAP)
            edges.setdefault(
                (into.source, out.target), Edge(into.source, out.target, gap, into.exact or out.exact)
            )
    gone = {word.id for word in vertex.words}
    rest = replace(_swap(graph, vertex), edges=tuple(edges.values()))
    return with_words(
        rest, (replace(word, instead_of=None) for word in rest.words if word.instead_of in gone)
    )


def _swap(graph: Graph, old: Vertex, *new: Vertex) -> Graph:
    at = graph.vertices.index(old)
    return replace(graph, vertices=(*graph.vertices[:at], *new, *graph.vertices[at + 1 :]))


def _without(graph: Graph, source: int, target: int) -> tuple[Edge, ...]:
    return tuple(edge for edge in graph.edges if (edge.source, edge.target) != (source, target))


def _first(found: Iterable[Part], name: str) -> Part:
    for part in found:
        return part
    raise InputError(f"That {name} is no longer in the graph.")


def _edge(graph: Graph, source: int, target: int) -> Edge:
    return _first((edge for edge in graph.edges if (edge.source, edge.target) == (source, target)), "edge")


def _vertex(graph: Graph, vertex_id: int) -> Vertex:
    return _first((vertex for vertex in graph.vertices if vertex.id == vertex_id), "vertex")


def _word(graph: Graph, word_id: int) -> tuple[Vertex, Word]:
    return _first(((v, word) for v in graph.vertices for word in v.words if word.id == word_id), "word")
