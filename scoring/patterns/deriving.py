"""The patterns that follow from an idea's graphs."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from scoring.patterns.graphs import directions
from scoring.patterns.scheme import MAX_GAP, Chain, Edge, Graph, Idea, Pattern, Step, Word

# Room for a word or two that the rubric does not have, such as "the whole".
_SLACK = 2
_OPPOSITES = {"into": "out", "onto": "off", "out": "into", "from": "into", "to": "out"}


def idea_patterns(idea: Idea) -> tuple[Pattern, ...]:
    """For each graph: the pattern that finds the idea, then its token pattern and phrase patterns."""
    return tuple(
        replace(pattern, id=f"{idea.id}.{index}.{pattern.id}", idea=idea.id, lowers=idea.misconception)
        for index, graph in enumerate(idea.graphs)
        for pattern in _patterns(graph)
    )


def finding_pattern(graph: Graph) -> Pattern:
    """The required words, in the edges' order if that is on, and not denied or turned around."""
    kept = _finding_words(graph)
    steps = _steps(graph)
    chains = _ordered_chains(graph, kept) if graph.ordered else []
    unless = list(_denials(graph, kept))
    for link, target in _objects(graph, kept):
        if not graph.ordered:
            chains.append(_run_chain(graph, [(link, 0), (target, max(target.id - link.id - 1, _SLACK))]))
        if link.head in _OPPOSITES:
            unless.append((Step(_OPPOSITES[link.head]), replace(steps[target.id], gap=_SLACK)))
    chained = {step.head for chain in chains for step in chain}
    chains += [(steps[word.id],) for word in graph.words if word.id in kept and word.head not in chained]
    return Pattern(
        id="idea",
        kind="idea",
        chains=tuple(dict.fromkeys(chains)),
        unless=tuple(dict.fromkeys(unless)),
        same_sentence=graph.same_sentence,
    )


def token_pattern(graph: Graph) -> Pattern:
    """Algorithm 1: every content word's class, in any order."""
    return Pattern(id="tokens", kind="token", chains=tuple((step,) for step in content_steps(graph)))


def phrase_pattern(graph: Graph) -> Pattern:
    """Algorithm 2: every content word's class in the edges' order, with stop words as bounded gaps."""
    kept = _phrase_words(graph)
    chains = _ordered_chains(graph, kept)
    chained = {step.head for chain in chains for step in chain}
    chains += [(step,) for step in content_steps(graph) if step.head not in chained]
    return Pattern(id="phrase", kind="phrase", chains=tuple(chains), same_sentence=True)


def content_steps(graph: Graph) -> dict[Step, bool]:
    """A step for each content word, and whether it is required."""
    steps = _steps(graph)
    words = sorted(
        (w for w in graph.words if not w.function and w.instead_of is None), key=lambda w: w.required
    )
    required = {steps[word.id]: word.required for word in words}
    return {steps[word.id]: required[steps[word.id]] for word in graph.words if word in words}


def edge_gap(graph: Graph, edge: Edge) -> int:
    """The gap that an edge has in the pattern that finds the idea, or else in the phrase pattern."""
    words = {vertex.id: vertex.words for vertex in graph.vertices}
    for kept in (_finding_words(graph) if graph.ordered else set(), _phrase_words(graph)):
        source, target = _within(words[edge.source], kept), _within(words[edge.target], kept)
        if source and target and not edge.exact:
            return min(_trailing(words[edge.source], source) + edge.gap + target[0][1], MAX_GAP)
    return edge.gap


@lru_cache(maxsize=2_000)
def _patterns(graph: Graph) -> tuple[Pattern, ...]:
    pieces = [
        Pattern(id="-".join(str(word.id) for word in words), kind="phrase", chains=(chain,))
        for words, chain in _pieces(graph)
    ]
    whole = [token_pattern(graph), phrase_pattern(graph)]
    distinct = {frozenset(p.chains): p for p in reversed((*whole, *pieces)) if p.chains}
    return finding_pattern(graph), *reversed(distinct.values())


def _pieces(graph: Graph) -> Iterator[tuple[list[Word], Chain]]:
    """Few students give a whole sentence, so each pair of neighbours is a phrase pattern too."""
    kept = _phrase_words(graph)
    for run in _runs(graph, kept):
        contents = [index for index, (word, _) in enumerate(run) if not word.function]
        for first, last in pairwise(contents):
            start = first - 1 if first and run[first - 1][0].function else first
            yield [word for word, _ in run[start : last + 1]], _run_chain(graph, run[start : last + 1])


def _phrase_words(graph: Graph) -> set[int]:
    plain = {w.id for w in graph.words if (w.required or not w.function) and w.instead_of is None}
    return plain | directions(graph)


def _steps(graph: Graph) -> dict[int, Step]:
    words = graph.words
    return {
        word.id: Step(word.head, word.negated, others=tuple(w.head for w in words if w.instead_of == word.id))
        for word in words
    }


def _objects(graph: Graph, kept: Collection[int]) -> Iterator[tuple[Word, Word]]:
    """Each kept preposition with the content word after it."""
    words = graph.words
    for index, link in enumerate(words):
        if link.function and link.id in kept:
            following = (word for word in words[index:] if not word.function and word.instead_of is None)
            if target := next(following, None):
                yield link, target


def _finding_words(graph: Graph) -> set[int]:
    kept = {word.id for word in graph.words if word.required and word.instead_of is None}
    return kept | {target.id for _, target in _objects(graph, kept)}


def _denials(graph: Graph, kept: Collection[int]) -> Iterator[Chain]:
    """An optional verb may be left out, but "the ice does not melt" must not find "ice melts"."""
    steps = _steps(graph)
    anchors = [word for word in graph.words if word.id in kept and not word.function]
    nouns = {vertex.id for vertex in graph.vertices if vertex.tag == "noun"}
    modifiers = {edge.source for edge in graph.edges if edge.target in nouns}
    for vertex in graph.vertices if anchors and not any(word.negated for word in anchors) else ():
        if vertex.tag == "verb" or (vertex.tag == "adjective" and vertex.id not in modifiers):
            for word in vertex.words:
                if not (word.id in kept or word.function or word.negated or word.instead_of is not None):
                    anchor = min(anchors, key=lambda other: abs(other.id - word.id))
                    pair = [steps[anchor.id], replace(steps[word.id], negated=True)]
                    first, second = pair if anchor.id < word.id else reversed(pair)
                    yield first, replace(second, gap=2 * _SLACK)


Run = list[tuple[Word, int]]
"""Words in order, each with the gap allowed before it."""


def _ordered_chains(graph: Graph, kept: Collection[int]) -> list[Chain]:
    return [_run_chain(graph, run) for run in _runs(graph, kept)]


def _runs(graph: Graph, kept: Collection[int]) -> list[Run]:
    """The order that the graph sets among the kept words. Edges lead on through vertices with none."""
    inside = {vertex.id: _within(vertex.words, kept) for vertex in graph.vertices}
    sizes = {vertex.id: len(vertex.words) for vertex in graph.vertices}
    runs: list[Run] = []
    for vertex in (vertex for vertex in graph.vertices if inside[vertex.id]):
        trailing = _trailing(vertex.words, inside[vertex.id])
        frontier, seen = [(vertex.id, trailing)], {vertex.id}
        for source, skipped in frontier:
            for edge in graph.edges:
                if edge.source == source and edge.target not in seen:
                    seen.add(edge.target)
                    before = 0 if edge.exact and source == vertex.id else skipped
                    if target := inside[edge.target]:
                        (first, leading), *rest = target
                        gap = before + edge.gap + (0 if edge.exact else leading)
                        runs.append([*inside[vertex.id], (first, gap), *rest])
                    else:
                        gap = edge.gap if edge.exact else max(edge.gap - _SLACK, 0)
                        frontier.append((edge.target, before + gap + sizes[edge.target]))
    joined = {word.id for run in runs for word, _ in run}
    return runs + [run for run in inside.values() if len(run) > 1 and run[0][0].id not in joined]


def _within(words: tuple[Word, ...], kept: Collection[int]) -> Run:
    run: Run = []
    for place, word in enumerate(words):
        if word.id in kept and not run:
            run.append((word, place))
        elif word.id in kept:
            last = run[-1][0]
            skipped = max(word.id - last.id - 1, 0)
            # A kept preposition stays close to its word: "out of the cell and into the ..." is no match.
            run.append((word, max(skipped, _SLACK) if last.function else skipped + _SLACK))
    return run


def _trailing(words: tuple[Word, ...], run: Run) -> int:
    """How many of a vertex's words follow the last of those that are kept."""
    return len(words) - 1 - words.index(run[-1][0])


def _run_chain(graph: Graph, run: Run) -> Chain:
    steps = _steps(graph)
    return tuple(
        replace(steps[word.id], gap=min(gap, MAX_GAP) if at else 0) for at, (word, gap) in enumerate(run)
    )
