"""Which of an idea's words a response must have, and whether their order matters.

The paper requires every word of a rubric's sentence, which almost no student gives. The constants here
were chosen by the agreement of the marking table's score with people's, on held-out training responses.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations, pairwise

import numpy as np
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.patterns.deriving import content_steps, finding_pattern
from scoring.patterns.graph_edits import with_words
from scoring.patterns.graphs import build_graph, directions
from scoring.patterns.matching import Matcher
from scoring.patterns.relatedness import Level, relatedness
from scoring.patterns.scheme import Graph, Idea, Step
from scoring.patterns.scored_corpus import ScoredCorpus
from scoring.text.forms import is_exact
from scoring.text.lexicon import frequencies, inflections
from scoring.text.stopwords import LIGHT_WORDS
from scoring.text.tokens import kind_of

_TAG_WEIGHTS = {"noun": 1.0, "adjective": 0.9, "verb": 0.8, "adverb": 0.5}
# A word's weight is its rarity, 10 less the base-10 logarithm of its count, within these bounds.
_COMMONEST_LOG_COUNT, _MIN_RARITY, _MAX_RARITY = 10, 1.0, 5.5
_LIGHT_WEIGHT, _EXACT_WEIGHT = 0.3, 3.0
_WEIGHT_IF_GIVEN = 0.4
# A choice of words is as faithful as its share of the weight, to this power, less these penalties.
_FAITHFULNESS_POWER = 0.45
_IF_IN_ANOTHER_IDEA, _IF_ALL_IN_PROMPT, _IF_WEAK_ALONE = 0.001, 0.15, 0.6
# A stricter scope must keep these shares of at least so many matches, and of their correlation with scores.
_KEPT_BY = {"same_sentence": 0.7, "ordered": 0.9}
_MIN_MATCHES, _CORRELATION_KEPT = 10, 0.97
# Before any response is seen, a word is taken to be in half of them, and in fewer from the fourth word on:
# students give a sentence's subject and main point more often than its details.
_WORD_RATE, _RATE_DECAY, _LEADING_WORDS = 0.5, 0.8, 3
_PRIOR_MATCHES, _PRIOR_TOTAL = 4, 10
# The expected correlation grows with the match rate up to this rate, by a power for short and for long ideas.
_FULL_RATE, _SHORT_POWER, _LONG_POWER = 0.4, 0.3, 0.45
# A match in one or two responses is an accident, however high they scored.
_ACCIDENTAL_MATCHES = 3
# Where no choice goes with the scores, these leave it to faithfulness and use.
_PRIOR_BONUS, _MERIT_FLOOR = 0.15, 0.01
_MOST_REQUIRED = 3
_WEIGHT_TO_STAND_ALONE = 1.5
_SHORT_IDEA = 4
_CANDIDATES = 9
# The rubric alone weighs as much as this many scored responses, and expects this correlation.
_PRIOR_RESPONSES, _PRIOR_CORRELATION = 30, 0.3
_TRENDS = frozenset("up down increase decrease rise fall least most fewer less".split())
_COMPARISONS = frozenset({"than", "over", "before", "after", "above", "below"})

Choice = tuple[Step, ...]


def draw_idea(text: str) -> Graph:
    """The graph of an idea that a person typed, from its text alone."""
    graph = build_graph(text)
    if not content_steps(graph):
        raise InputError("A key idea needs at least one word that carries meaning.")
    weights = _weights(graph, Counter(), ())
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_REQUIRED]
    return require(graph, {step.head for step in (*heaviest, *_indispensable(graph, ()))})


def require(graph: Graph, heads: Collection[str]) -> Graph:
    """Require just these heads, once each, with the prepositions that give their direction."""
    words, pointing = graph.words, directions(graph)
    contents = [word for word in words if not word.function and word.instead_of is None]
    first = {(word.head, word.negated): word.id for word in reversed(contents) if word.head in heads}
    kept = set(first.values())
    for link in pointing:
        if next((word.id for word in contents if word.id > link), None) in kept:
            kept.add(link)
    graph = with_words(graph, (replace(w, required=w.id in kept or w.instead_of in kept) for w in words))
    return replace(graph, ordered=_needs_order(graph))


def choose_essentials(
    ideas: Sequence[Idea], given: Collection[str], sample: ScoredCorpus, matcher: Matcher
) -> list[Idea]:
    """`given` holds the prompt's words, which a student can repeat without knowing anything."""
    steps = [{step for graph in idea.graphs for step in content_steps(graph)} for idea in ideas]
    spread = Counter(step.head for own in steps for step in own)

    def choose(graph: Graph, lowers: bool) -> Graph:
        if not graph.words:
            return graph
        others = [other for other in steps if not other.issuperset(content_steps(graph))]
        choices = _choices(graph, _weights(graph, spread, given), others, given)
        heads = {step.head for step in _best(choices, graph, lowers, given, sample, matcher)}
        return settle_scope(require(graph, heads), sample, matcher)

    chosen = [[choose(graph, idea.misconception) for graph in idea.graphs] for idea in ideas]
    return [
        replace(idea, graph=graph, wordings=tuple(wordings))
        for idea, (graph, *wordings) in zip(ideas, chosen, strict=True)
    ]


def settle_scope(graph: Graph, sample: ScoredCorpus, matcher: Matcher) -> Graph:
    """Ask for one sentence, and then for the order, where the responses show that little is lost by it."""
    if sum(word.required and word.instead_of is None for word in graph.words) < 2:
        return graph
    for stricter, kept in _KEPT_BY.items():
        candidate = replace(graph, **{stricter: True})
        hits = np.array([matcher.rows(finding_pattern(each)) for each in (graph, candidate)])
        (loose, strict), (before, after) = hits.sum(axis=1), np.abs(sample.correlations(hits))
        if loose >= _MIN_MATCHES and strict >= kept * loose and after >= _CORRELATION_KEPT * before:
            graph = candidate
    return graph


def _weights(graph: Graph, spread: Counter[str], given: Collection[str]) -> dict[Step, float]:
    """Like inverse document frequency: rare words weigh more, and so do words that few ideas have."""
    tags = {word.head: vertex.tag for vertex in graph.vertices for word in vertex.words}
    pairs = list(pairwise(graph.words))
    measures = {b.head for a, b in pairs if a.text == "how"}
    units = {b.head for a, b in pairs if kind_of(a.text) == "number" or a.head == "degree"}
    weights = {}
    for step in content_steps(graph):
        if step.head in LIGHT_WORDS or step.head == "=" or (step.head in units and is_exact(step.head)):
            weight = _LIGHT_WEIGHT
        elif step.head in measures | _TRENDS or is_exact(step.head):
            weight = _EXACT_WEIGHT
        else:
            count = max(frequencies().get(form, 0) for form in inflections(step.head))
            rarity = _COMMONEST_LOG_COUNT - math.log10(count + 1)
            weight = min(max(rarity, _MIN_RARITY), _MAX_RARITY) * _TAG_WEIGHTS[tags[step.head]]
        weights[step] = (
            weight
            * (_WEIGHT_IF_GIVEN if _is_given(step, given) else 1)
            / math.sqrt(max(spread[step.head], 1))
        )
    return weights


def _is_given(step: Step, given: Collection[str]) -> bool:
    heads = (step.head, *step.others)
    return not step.negated and any(not inflections(head).isdisjoint(given) for head in heads)


def _indispensable(graph: Graph, given: Collection[str]) -> list[Step]:
    """A negated word; and a short idea's one number or label, trend, direction and things compared."""
    steps = list(content_steps(graph))
    needed = [step for step in steps if step.negated][:1]
    if len(steps) <= _SHORT_IDEA:
        needed += [step for step in steps if step.head in _TRENDS]
        numbers = [
            step for step in steps if kind_of(step.head) in ("number", "label") and step.head not in given
        ]
        needed += numbers * (len(numbers) == 1)
        # Where there is more to an idea, "into" as often names a change as a direction.
        words, pointing = graph.words, directions(graph) if len(steps) < _SHORT_IDEA else set()
        for at, word in enumerate(words):
            objects = [other.head for other in words[at + 1 :] if not other.function][:1]
            if objects and (word.id in pointing or word.text in _COMPARISONS):
                needed += [step for step in steps if step.head in objects]
                needed += steps[:1] * (word.text in _COMPARISONS)
    return list(dict.fromkeys(needed))


def _choices(
    graph: Graph, weights: dict[Step, float], others: Sequence[Collection[Step]], given: Collection[str]
) -> dict[Choice, float]:
    """Sets of words that could stand for the idea, each with how faithful to it they are (0-1).

    Its two weightiest words are taken to be wholly faithful.
    """
    needed = _indispensable(graph, given)
    rest = [step for step in sorted(weights, key=weights.__getitem__, reverse=True) if step not in needed]
    rest = [step for step in rest if step.head not in LIGHT_WORDS] or rest
    full = sum(sorted(weights.values())[-2:])
    choices = {}
    # A trend needs its subject.
    fewest = int(not needed or (bool(rest) and all(step.head in _TRENDS for step in needed)))
    for size in range(fewest, _MOST_REQUIRED + 1):
        for picked in combinations(rest[:_CANDIDATES], size):
            choice = (*needed, *picked)
            faithful = min(sum(weights[step] for step in choice) / full, 1.0) ** _FAITHFULNESS_POWER
            if any(all(step in other for step in choice) for other in others):
                faithful *= _IF_IN_ANOTHER_IDEA
            if all(_is_given(step, given) for step in choice):
                faithful *= _IF_ALL_IN_PROMPT
            if len(choice) == 1 < len(rest) and weights[choice[0]] < _WEIGHT_TO_STAND_ALONE:
                faithful *= _IF_WEAK_ALONE
            choices[choice] = faithful
    return choices


def _best(
    choices: dict[Choice, float],
    graph: Graph,
    lowers: bool,
    given: Collection[str],
    sample: ScoredCorpus,
    matcher: Matcher,
) -> Choice:
    """The choice that is faithful, that students do write, and that goes with their scores."""
    rows = {step: matcher.step_rows(step) for step in content_steps(graph)}
    hits = np.array([np.logical_and.reduce([rows[step] for step in choice]) for choice in choices])
    new = [step for step in rows if not _is_given(step, given)]
    decays = {step: _RATE_DECAY ** max(at + 1 - _LEADING_WORDS, 0) for at, step in enumerate(new)}
    unseen = np.array([math.prod(_WORD_RATE * decays.get(step, 1) for step in choice) for choice in choices])
    matches = hits.sum(axis=1)
    rate = (matches + _PRIOR_MATCHES * unseen) / (len(sample.corpus) + _PRIOR_TOTAL)
    power = _SHORT_POWER if len(rows) <= _SHORT_IDEA else _LONG_POWER
    expected = _PRIOR_CORRELATION * np.minimum(rate / _FULL_RATE, 1) ** power
    observed = sample.correlations(hits, beyond_length=True) * (-1 if lowers else 1)
    observed *= matches / (matches + _ACCIDENTAL_MATCHES)
    scored = sample.scored.sum()
    blend = (scored * observed + _PRIOR_RESPONSES * expected) / (scored + _PRIOR_RESPONSES)
    merit = np.maximum(blend + _PRIOR_BONUS * expected, 0) + _MERIT_FLOOR
    return list(choices)[int(np.argmax(merit * np.array(list(choices.values()))))]


def _needs_order(graph: Graph) -> bool:
    """A comparison, or two like things on either side of a verb, means the opposite when turned around."""
    kept = [
        (w, v)
        for v in graph.vertices
        for w in v.words
        if w.required and not w.function and w.instead_of is None
    ]
    if len(kept) < 2:
        return False
    between = [(w, v.tag) for v in graph.vertices for w in v.words if kept[0][0].id < w.id < kept[-1][0].id]
    if any(word.text in _COMPARISONS for word, _ in between):
        return True
    (first, subject), (last, target) = kept[0], kept[-1]
    acts = any(tag == "verb" and not word.function and not word.text.endswith("ed") for word, tag in between)
    nouns = subject.tag == target.tag == "noun"
    return acts and nouns and relatedness(first.head, last.head, "noun") == Level.COMMON_PARENT
