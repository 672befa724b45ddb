"""The pattern paper's learner: term vectors and patterns into a forest and a boosted regressor.

Ramachandran, Cheng and Foltz (2015) train once with token patterns and once with phrase patterns, and
average the two. Each is one member here.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, Integers, check_shapes
from scoring.estimators.trees import Trees, grow_forest_and_booster
from scoring.features.sheets import Lesson, Sheet
from scoring.features.terms import TermKind, correlations, learn_terms, term_rows
from scoring.patterns.corpus import Corpus
from scoring.patterns.deriving import content_steps
from scoring.patterns.scheme import Pattern

PatternKind = Literal["none", "token", "phrase"]

_TERMS: dict[TermKind, int] = {"words": 350, "pairs": 200, "letters": 150}

Terms = dict[TermKind, Integers]


class PaperMember(Struct, frozen=True, kw_only=True, tag="paper"):
    """Where a unit's items share trees, each has its own columns after the shared ones, from `start`."""

    kind: PatternKind
    terms: Terms
    start: int
    trees: Trees

    def __post_init__(self) -> None:
        check_shapes(*((keys, (keys.size,)) for keys in self.terms.values()))

    def raw(self, sheet: Sheet) -> Floats:
        shares = self.trees.predict(_table(sheet, self.kind, self.terms, self.start, self.trees.width))
        return sheet.to_scale(shares.clip(0, 1))


def learn_paper(lessons: Sequence[Lesson], kind: PatternKind) -> list[PaperMember]:
    """One set of trees for all the lessons, and a member for each."""
    target = np.concatenate([lesson.shares for lesson in lessons])
    terms = _telling_terms(lessons, target)
    own = [_own_columns(lesson.sheet, kind)[1] for lesson in lessons]
    shared = np.r_[
        np.zeros(sum(map(len, terms.values())) + 2, int),
        np.ones(_summary(lessons[0].sheet, kind).shape[1], int),
    ]
    signs = np.concatenate([shared, *own])
    starts = np.cumsum([len(shared), *map(len, own)]).tolist()[:-1]
    table = np.concatenate([
        _table(lesson.sheet, kind, terms, start, len(signs))[lesson.scored]
        for lesson, start in zip(lessons, starts, strict=True)
    ])  # fmt: skip
    trees = grow_forest_and_booster(table, target, signs)
    return [PaperMember(kind=kind, terms=terms, start=start, trees=trees) for start in starts]


def _telling_terms(lessons: Sequence[Lesson], target: Floats) -> Terms:
    """The terms that say most about the score, beyond what the length of a response says."""
    corpus = Corpus([lesson.sheet.corpus.texts[row] for lesson in lessons for row in lesson.scored])
    design = np.c_[np.ones(len(target)), np.log1p(_lengths(corpus))]
    unexplained = target - design @ np.linalg.lstsq(design, target)[0]
    terms = {}
    for kind, count in _TERMS.items():
        keys, table = learn_terms(corpus, kind, 2 + (len(target) > 300), 50_000)
        strength = np.abs(correlations(table, target)) + 2 * np.abs(correlations(table, unexplained))
        terms[kind] = np.sort(keys[np.argsort(-strength, kind="stable")[:count]])
    return terms


def _table(sheet: Sheet, kind: PatternKind, terms: Terms, start: int, width: int) -> Floats:
    vectors = np.hstack([term_rows(sheet.corpus, each, keys).toarray() for each, keys in terms.items()])
    shared, own = np.c_[vectors, _lengths(sheet.corpus), _summary(sheet, kind)], _own_columns(sheet, kind)[0]
    table = np.zeros((len(sheet), width), np.float32)
    table[:, : shared.shape[1]] = shared
    table[:, start : start + own.shape[1]] = own
    return table


def _lengths(corpus: Corpus) -> Floats:
    sizes = [(len(text.words), len(set(text.words))) for text in corpus.texts]
    return np.array(sizes, float).reshape(-1, 2)


def _summary(sheet: Sheet, kind: PatternKind) -> Floats:
    """How much of the scheme a response matches, in terms that hold for any item."""
    if kind == "none":
        return np.zeros((len(sheet), 0))
    hits, signs = _own_columns(sheet, kind)
    matched = hits @ signs / max(int(np.sum(signs > 0)), 1)
    return np.column_stack([matched, sheet.to_shares(sheet.readings.marks)])


def _own_columns(sheet: Sheet, kind: PatternKind) -> tuple[Floats, Integers]:
    """A column that marks the item, then its patterns; and the way in which each may move a score."""
    readings, ideas = sheet.readings, sheet.scheme.ideas
    columns: list[Floats] = [np.ones((len(sheet), 1))]
    signs = [0]
    if kind != "none":
        patterns = [pattern for pattern in readings.reader.patterns if _belongs(pattern, kind)]
        columns.append(readings.columns(patterns).astype(float))
        signs += [-1 if pattern.lowers else 1 for pattern in patterns]
    if kind == "token":
        steps = {step: idea for idea in ideas for graph in idea.graphs for step in content_steps(graph)}
        columns += [readings.coverage, readings.columns(steps).astype(float)]
        signs += [-1 if idea.misconception else 1 for idea in (*ideas, *steps.values())]
    return np.hstack(columns), np.array(signs)


def _belongs(pattern: Pattern, kind: PatternKind) -> bool:
    if pattern.kind == "mined":
        return kind == "phrase" or all(len(chain) == 1 for chain in pattern.chains)
    return pattern.kind == kind or pattern.kind not in ("token", "phrase")
