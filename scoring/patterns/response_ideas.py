"""Key ideas from the top-scoring responses, for a rubric that names no content."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import groupby

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from scoring.items import Scale
from scoring.patterns.essentials import require
from scoring.patterns.graphs import build_graph
from scoring.patterns.rubric_ideas import stable_id
from scoring.patterns.scheme import Band, Idea
from scoring.patterns.scored_corpus import ScoredCorpus
from scoring.rubrics.vocabulary import subject_stems
from scoring.text.lexicon import frequencies, lemma
from scoring.text.normal import NormalText
from scoring.text.stopwords import LIGHT_WORDS, NEGATORS, STOP_WORDS
from scoring.text.tags import tag
from scoring.text.tokens import STOP, Token

MOST_IDEAS = 10
_CANDIDATES = 600
_PAIR_REACH = 4
_ONE_IN_TOP = 50  # a candidate is in at least one top response in so many
_FEWEST_IDEAS, _SCORES_PER_IDEA = 2, 8
_SINGLE_WORD_PREFERENCE, _LEARNING_RATE, _MAX_OVERLAP = 0.8, 0.7, 0.5
_RESPONSES_QUOTED, _CLAUSES_TRIED = 60, 15
_LONGEST_QUOTE, _BEST_QUOTE = 14, 5  # words
# What a clause loses for a word about the task itself, and for each word more or fewer than the best length.
_TASK_WORD_COST, _LENGTH_COST = 0.5, 0.12
_FINITE_VERBS = frozenset({"VBZ", "VBP", "VBD", "MD"})
# A word this common ("make", "time") is no idea by itself.
_TOO_COMMON_ALONE = 120_000_000
_CLAUSE_STARTS = frozenset("because but so if when while which whereas that and".split()) | {STOP}

Key = tuple[str, ...]


def ideas_from_responses(sample: ScoredCorpus, given: Collection[str]) -> list[Idea]:
    """Words and nearby pairs that top responses share and others lack, each shown by a student's clause."""
    top = np.flatnonzero(sample.top).tolist()
    heads = {w: lemma(w) for w in sample.uses if w.isalpha() and w not in STOP_WORDS and w not in NEGATORS}
    heads = {
        word: head
        for word, head in heads.items()
        if subject_stems(word) and len(word) > 2 and head not in LIGHT_WORDS
    }
    asked = {lemma(word) for word in given}
    rows: dict[Key, list[int]] = defaultdict(list)
    for row in np.flatnonzero(sample.scored).tolist():
        for key in _keys(sample.corpus.texts[row], heads):
            rows[key].append(row)
    shared = Counter(key for row in top for key in _keys(sample.corpus.texts[row], heads))
    keys = [
        key
        for key in sorted(shared, key=lambda key: (-shared[key], key))
        if shared[key] >= max(min(2, len(top)), len(top) / _ONE_IN_TOP)
        and not asked.issuperset(key)
        and (len(key) > 1 or frequencies().get(key[0], 0) < _TOO_COMMON_ALONE)
    ][:_CANDIDATES]
    hits = np.zeros((len(keys), len(sample.corpus)), bool)
    for index, key in enumerate(keys):
        hits[index, rows[key]] = True
    ideas = (
        _idea(keys[index], [sample.corpus.texts[row] for row in top if hits[index, row]], heads)
        for index in _select(keys, hits, sample)
    )
    return list({idea.text: idea for idea in ideas if idea}.values())


def fitted_table(points: NDArray[np.float64], sample: ScoredCorpus, scale: Scale) -> tuple[Band, ...]:
    """Equipercentile thresholds: about as many responses reach each score as people gave it."""
    points, scores = points[sample.scored], sample.scores[sample.scored]
    thresholds = np.arange(1, max(points.max(initial=0), 1) + 1)
    reaching = (points >= thresholds[:, None]).sum(axis=1)
    misses = {
        score: np.abs(reaching - (scores >= score).sum())
        for score in scale.points[1:]
        if score <= scores.max()
    }
    # Where two scores want one threshold, the one that fits it better is written last.
    worst_first = sorted(misses, key=lambda score: -misses[score].min())
    bands = {0.0: scale.minimum} | {float(thresholds[misses[score].argmin()]): score for score in worst_first}
    return tuple(Band(*row) for row in sorted(bands.items()))


def _keys(text: NormalText, heads: dict[str, str]) -> set[Key]:
    keys: set[Key] = set()
    for _, sentence in groupby(text.words, key=STOP.__eq__):
        content = [heads[word] for word in sentence if word in heads]
        for at, head in enumerate(content):
            keys.add((head,))
            keys.update((min(head, o), max(head, o)) for o in content[at + 1 : at + _PAIR_REACH] if o != head)
    return keys


def _select(keys: list[Key], hits: NDArray[np.bool_], sample: ScoredCorpus) -> list[int]:
    """Forward stagewise regression: each time, the key that correlates best with the residuals."""
    if not keys:
        return []
    table = hits[:, sample.scored].astype(np.float32)
    residuals = sample.scores[sample.scored] - sample.scores[sample.scored].mean()
    # Where every score is the same, what most responses say is all there is to go by.
    counts = table.sum(axis=1)
    spread = np.sqrt(counts * (1 - counts / (len(residuals) + 1)))
    preference = np.array([1.0 if len(key) > 1 else _SINGLE_WORD_PREFERENCE for key in keys])
    chosen: list[int] = []
    while len(chosen) < min(MOST_IDEAS, _FEWEST_IDEAS + len(residuals) // _SCORES_PER_IDEA):
        gains = (table @ residuals / spread if sample.scores[sample.scored].std() else counts) * preference
        if gains[best := int(gains.argmax())] <= 0:
            break
        chosen.append(best)
        centred = table[best] - table[best].mean()
        residuals = residuals - _LEARNING_RATE * centred * (centred @ residuals) / max(
            centred @ centred, 1e-9
        )
        overlap = table @ table[best] / np.maximum(counts, counts[best])
        preference[
            [overlap[at] > _MAX_OVERLAP or not set(key).isdisjoint(keys[best]) for at, key in enumerate(keys)]
        ] = 0
    return chosen


def _idea(key: Key, texts: list[NormalText], heads: dict[str, str]) -> Idea | None:
    """The most typical short statement that has the key's words. A key that none has is no idea."""
    found = [(text, clause) for text in texts[:_RESPONSES_QUOTED] for clause in _clauses(text, key, heads)]
    clauses = [clause for _, clause in found]
    contents = [{heads[token.text] for token in clause if token.text in heads} for clause in clauses]
    uses = Counter(head for content in contents for head in content)

    def typical(at: int) -> float:
        support = sum(uses[head] - 1 for head in contents[at] - set(key)) / len(clauses)
        about_the_task = sum(not subject_stems(t.text) and t.text not in STOP_WORDS for t in clauses[at])
        return support - _TASK_WORD_COST * about_the_task - _LENGTH_COST * abs(len(clauses[at]) - _BEST_QUOTE)

    for at in sorted(range(len(clauses)), key=typical, reverse=True)[:_CLAUSES_TRIED]:
        text = _quote(*found[at])
        if not _is_statement(text, clauses[at]):
            continue
        graph = build_graph(text)
        required = {
            word.head for word in graph.words if heads.get(word.text) in key and word.instead_of is None
        }
        if len(required) == len(key):
            quoted = text[0].upper() + text[1:]
            graph = replace(require(graph, required), same_sentence=True)
            return Idea(id=stable_id("r", *key), text=quoted, graph=graph, source="responses")
    return None


def _is_statement(text: str, clause: list[Token]) -> bool:
    """Whether a clause stands alone: it names its subject, says something of it, and is not cut short."""
    words = [token.text for token in clause]
    tags = tag(words)
    verb = next((at for at, penn in enumerate(tags) if penn in _FINITE_VERBS), 0)
    subject = [word for word in words[:verb] if word not in STOP_WORDS]
    return (
        bool(subject)
        and (words[0] not in STOP_WORDS or words[0] in ("the", "a"))
        and tags[0] not in ("RB", "VB", "VBG", "VBN", "IN")
        and tags[verb - 1].startswith(("NN", "RB"))
        and words[-1] not in STOP_WORDS
        and not re.search(r"[\"“”?]|\s['‘,]", text)
        # A clause that only names the task says nothing that a response could get right.
        and any(subject_stems(word) for word in words[verb:])
    )


def _quote(text: NormalText, clause: list[Token]) -> str:
    """The clause as it was typed, with its spelling repaired."""
    quoted = text.as_read(clause[0].start, clause[-1].end)
    return " ".join((quoted.lower() if quoted.isupper() else quoted).split())


def _clauses(text: NormalText, key: Key, heads: dict[str, str]) -> list[list[Token]]:
    clauses: list[list[Token]] = [[]]
    for token in text.tokens:
        last = clauses[-1]
        paused = last and re.search(r"[,:()\"“”]", text.typed[last[-1].end : token.start])
        partway = 0 < len({heads.get(each.text) for each in last}.intersection(key)) < len(key)
        if token.text == STOP or ((paused or token.text in _CLAUSE_STARTS) and not partway):
            clauses.append([])
        if clauses[-1] or token.text not in _CLAUSE_STARTS:
            clauses[-1].append(token)
    holding = [c for c in clauses if {heads.get(token.text) for token in c}.issuperset(key)]
    return [clause for clause in holding if len(clause) <= _LONGEST_QUOTE]
