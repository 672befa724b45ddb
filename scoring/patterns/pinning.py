"""Edited ideas, kept steady as responses come in and kept up to date as the rubric is corrected."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from scoring.patterns import edits as e
from scoring.patterns.graph_edits import SPLIT_IDS
from scoring.patterns.scheme import Graph, Idea, Scheme
from scoring.text.tokens import tokenize

# The Dice coefficient of content words at which a rubric's idea is taken for a rewording of an edited one.
_MIN_DICE = 0.5
# Fewer words than this, such as a number, may stand anywhere in a rubric by chance.
_DISTINCTIVE_WORDS = 3
_GONE = -1


def pin(suggested: Scheme, edits: Sequence[e.Edit], rubric: str) -> Scheme:
    """The suggestions, with each edited idea under the id and with the graphs that its edits know.

    An idea that the rubric has since corrected follows the rubric, and one that it has dropped is left out.
    """
    bases: dict[str, list[Idea]] = defaultdict(list)
    for base in dict.fromkeys(base for edit in edits for base in e.bases_of(edit)):
        bases[base.id].append(base)
    renamed = _rewordings(suggested.ideas, bases, edits)
    ideas = {}
    for idea in suggested.ideas:
        requires = tuple(renamed.get(other, other) for other in idea.requires)
        now = replace(idea, id=renamed.get(idea.id, idea.id), requires=requires)
        ideas[now.id] = _pinned(now, bases[now.id], rubric) if now.id in bases else now
    for base in (base for each in bases.values() for base in each):
        if base.id not in ideas and (base.source != "rubric" or _is_still_asked(base, suggested, rubric)):
            ideas[base.id] = replace(base, origin=base)
    patterns = (replace(each, idea=renamed.get(each.idea, each.idea)) for each in suggested.patterns)
    return replace(suggested, ideas=tuple(ideas.values()), patterns=tuple(patterns))


def states(text: str, wording: str) -> bool:
    """Whether a text holds a wording, whatever its case and punctuation."""
    whole, part = (
        " ".join(t.text.lower() for t in tokenize(each) if t.kind != "stop") for each in (text, wording)
    )
    return f" {part} " in f" {whole} "


def _is_still_asked(base: Idea, suggested: Scheme, rubric: str) -> bool:
    """Whether the rubric has an idea's text as before, though it is no longer read as an idea of its own."""
    if any(states(answer, base.text) for idea in suggested.ideas for answer in idea.rejected):
        return False
    if len(base.text.split()) < _DISTINCTIVE_WORDS:
        return any(states(line, base.text) and states(base.text, line) for line in rubric.splitlines())
    return states(rubric, base.text)


def _pinned(idea: Idea, bases: list[Idea], rubric: str) -> Idea:
    for base in bases:
        if idea.source == base.source == "responses":
            idea = replace(base, group=idea.group, requires=idea.requires)
            break
        # The line is as it was, and less of it is now taken for the idea's text.
        if base.text != idea.text and states(base.text, idea.text) and states(rubric, base.text):
            idea = replace(idea, text=base.text, graph=base.graph, wordings=base.wordings)
            break
    drawn = {_texts(graph): graph for base in reversed(bases) for graph in base.graphs}
    graph, *wordings = (drawn.get(_texts(graph), graph) for graph in idea.graphs)
    idea = replace(idea, graph=graph, wordings=tuple(wordings))
    return replace(idea, origin=idea)


def _texts(graph: Graph) -> tuple[tuple[str, bool], ...]:
    return tuple((word.text, word.negated) for word in graph.words)


def _rewordings(
    suggested: Sequence[Idea], bases: dict[str, list[Idea]], edits: Sequence[e.Edit]
) -> dict[str, str]:
    """Suggested ids that stand for an edited idea whose own id is no longer suggested."""
    lost = bases.keys() - {idea.id for idea in suggested}
    known = [(old, _words(base.text, base.graph)) for old in lost for base in bases[old]]
    known += [
        (c.idea, _words(c.text, c.graph))
        for c in edits
        if isinstance(c, e.ChangeIdea) and c.text and c.idea in lost
    ]
    unclaimed = [idea for idea in suggested if idea.id not in bases]
    pairs = [
        (_dice(_words(idea.text, idea.graph), words), idea.id, old)
        for old, words in known
        for idea in unclaimed
    ]
    renamed: dict[str, str] = {}
    for dice, new, old in sorted(pairs, reverse=True):
        if dice >= _MIN_DICE and new not in renamed and old not in renamed.values():
            renamed[new] = old
    return renamed


def _words(text: str, graph: Graph | None) -> set[str]:
    """An idea's content words. A criterion has no graph to give them."""
    heads = {word.head for word in graph.words if not word.function} if graph else set()
    return heads or set(text.lower().split())


def _dice(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def with_graphs_seen(edits: Iterable[e.Edit]) -> Iterator[e.Edit]:
    """A graph edit stored before 0.3.0 has no `seen`. It was made on the graph that earlier edits drew."""
    graphs: dict[str, list[Graph]] = {}
    for edit in edits:
        for base in e.bases_of(edit):
            graphs.setdefault(base.id, list(base.graphs))
        if isinstance(edit, e.AddIdea | e.ChangeIdea) and edit.graph:
            graphs[edit.idea] = [edit.graph, *graphs.get(edit.idea, [])[1:]]
        elif isinstance(edit, e.MergeIdeas) and edit.idea in graphs:
            graphs[edit.idea] += graphs.get(edit.other, [])
        if isinstance(edit, e.GraphEdit) and not edit.seen:
            yield replace(edit, seen=dict(enumerate(graphs.get(edit.idea, []))).get(edit.wording))
        else:
            yield edit


def moved_to(graph: Graph, edit: e.GraphEdit) -> e.GraphEdit:
    """The edit, naming the parts of this graph that stand where those of the graph that it saw stood."""
    seen = edit.seen or graph
    old, new = ({(word.id, word.text) for word in each.words} for each in (seen, graph))
    if old <= new or new <= old:
        return edit
    before, after = (sorted(each) for each in (old, new))
    alignment = SequenceMatcher(None, [text for _, text in before], [text for _, text in after], False)
    words = {
        was: now
        for _, start, end, new_start, new_end in alignment.get_opcodes()
        if end - start == new_end - new_start
        for (was, _), (now, _) in zip(before[start:end], after[new_start:new_end], strict=True)
    }
    holders = {word.id: vertex.id for vertex in graph.vertices for word in vertex.words}
    vertices = {SPLIT_IDS + was: holders[now] for was, now in words.items()}
    for vertex in seen.vertices:
        kept = sorted((word for word in vertex.words if word.id in words), key=lambda word: word.function)
        vertices[vertex.id] = holders[words[kept[0].id]] if kept else _GONE
    parts = {"word": words, **dict.fromkeys(("vertex", "other", "source", "target"), vertices)}
    return replace(
        edit,
        **{name: ids.get(getattr(edit, name), _GONE) for name, ids in parts.items() if hasattr(edit, name)},
    )
