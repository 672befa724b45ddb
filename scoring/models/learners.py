"""The learners that recipes name. Each takes the lessons of items trained together, and gives each a member.

A member is a tagged Struct with `raw(sheet)`. To add one, list it in `Member` and its learner in `LEARNERS`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from scoring.models.paper import PaperMember, PatternKind, learn_paper
from scoring.models.recipes import LearnerName
from scoring.models.sheets import Lesson

Member = PaperMember

Units = Sequence[Sequence[Lesson]]
"""Lessons, grouped by the model that will serve them."""


def _paper(kind: PatternKind, units: Units) -> Iterator[Member]:
    for lessons in units:
        yield from learn_paper(lessons, kind)


LEARNERS: dict[LearnerName, Callable[[Units], Iterable[Member]]] = {
    "terms": partial(_paper, "none"),
    "token patterns": partial(_paper, "token"),
    "phrase patterns": partial(_paper, "phrase"),
}
