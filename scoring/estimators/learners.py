"""The learners that recipes name. Each takes the lessons of items trained together, and gives each a member.

A member is a tagged Struct with `raw(sheet)`. To add one, list it in `Member` and its learner in `LEARNERS`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.deep.member import TunedMember
from scoring.estimators.full import FullMember, Study
from scoring.estimators.paper import PaperMember, PatternKind, learn_paper
from scoring.estimators.points import PatternPoints, learn_points
from scoring.estimators.pooling import beliefs, trend_scores
from scoring.estimators.recipes import LearnerName, Recipe
from scoring.estimators.regression import Belief
from scoring.features.sheets import Lesson, Sheet

Member = FullMember | PatternPoints | PaperMember | TunedMember

Units = Sequence[Sequence[Lesson]]
"""Lessons, grouped by the model that will serve them."""


def raw_scores(members: Sequence[Member], sheet: Sheet) -> Floats:
    """The members' mean, in which a fine-tuned one has its own share."""
    raw: Floats = np.mean([each.raw(sheet) for each in members if not isinstance(each, TunedMember)], axis=0)
    for member in members:
        if isinstance(member, TunedMember):
            raw = raw + member.share * (member.raw(sheet) - raw)
    return raw


def _paper(kind: PatternKind, units: Units, recipe: Recipe) -> Iterator[Member]:
    for lessons in units:
        yield from learn_paper(lessons, kind)


def _points(units: Units, recipe: Recipe) -> Iterator[Member]:
    for lesson, study, belief in _studies(units, recipe):
        yield learn_points(lesson, trend_scores(lesson, study.table, belief))


def _full(units: Units, recipe: Recipe) -> Iterator[Member]:
    for lesson, study, belief in _studies(units, recipe):
        yield study.with_cues(study.fit(lesson, belief), lesson)


def _studies(units: Units, recipe: Recipe) -> Iterator[tuple[Lesson, Study, Belief]]:
    lessons = list(chain(*units))
    studies = [Study(lesson.sheet, recipe.detector) for lesson in lessons]
    for lesson, belief in zip(lessons, beliefs(lessons, [(s.trend, s.table) for s in studies]), strict=True):
        yield lesson, studies.pop(0), belief  # A study grows large once fitted, so it is let go.


LEARNERS: dict[LearnerName, Callable[[Units, Recipe], Iterable[Member]]] = {
    "terms": partial(_paper, "none"),
    "token patterns": partial(_paper, "token"),
    "phrase patterns": partial(_paper, "phrase"),
    "points": _points,
    "kernel": _full,
}
