"""The fifth rung: what to ask about a response of a `FindingsTable`, and the findings that answers give."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.items import Item
from scoring.meaning.findings import Finding
from scoring.meaning.language_model.queries import ClaimVerdict, Context, IdeaClaim, Query
from scoring.meaning.table import FindingsTable
from scoring.patterns.rubric_ideas import rubric_scheme
from scoring.patterns.scheme import Idea, Scheme

RELIABILITY = 0.92
"""The chance that an answer is right, as published for large models (Frohn, Burleigh and Chen 2025)."""

_SURE = 0.97  # A local finding that is surer than this, either way, is not asked about.
_MAX_LEVELS = 6


class LanguageModelRung:
    """For one table of findings, which it leaves as it is."""

    def __init__(self, item: Item, table: FindingsTable) -> None:
        self._item, self._table, self._scheme = item, table, table.readings.scheme
        self.levels = _levels(item) if _is_unread(item, self._scheme) else ()
        """Where the rubric could not be read into ideas: the scores whose requirements are asked instead."""
        self._context = Context(item.stimulus, item.prompt, item.rubric if self.levels else "")

    def query(self, row: int, typed: str, text: str) -> Query | None:
        """None if the earlier rungs leave nothing to ask."""
        claims = [self._requirement(level) for level in self.levels]
        claims += [claim_of(self._scheme.ideas[at], self._scheme) for at in self._open(row)]
        query = Query(item=self._item, typed=typed, text=text, context=self._context, claims=tuple(claims))
        return query if claims else None

    def settled(self, answers: dict[int, Sequence[ClaimVerdict]]) -> FindingsTable:
        """A copy of the table with these answers in it. They are by row, in the order of its query."""
        own = {k: v.copy() for k, v in vars(self._table).items() if isinstance(v, np.ndarray | dict)}
        table = replace(self._table, **own)  # type: ignore[arg-type]
        table.settle(
            {
                (row, at): _finding(self._scheme.ideas[at], answer)
                for row, given in answers.items()
                for at, answer in zip(self._open(row), given[len(self.levels) :], strict=True)
            }
        )
        return table

    def level_reached(self, answers: Sequence[ClaimVerdict]) -> float:
        """The highest score whose requirement is met, along with that of every score below it."""
        met = next((at for at, each in enumerate(answers) if each.verdict != "stated"), len(answers))
        return (self._item.scale.minimum, *self.levels)[met]

    def _open(self, row: int) -> list[int]:
        """The ideas that people wrote, of which no earlier rung is sure."""
        if self.levels:
            return []
        chances, decided = self._table.probabilities[row], self._table.decided
        return [
            at
            for at, idea in enumerate(self._scheme.ideas)
            if not idea.criterion and (idea.source != "responses" or idea.pinned)
            if (
                decided[row, at].needs_person
                if (row, at) in decided
                else not chances[at] or max(chances[at], 1 - chances[at]) < _SURE
            )
        ]

    def _requirement(self, level: float) -> IdeaClaim:
        if len(self._item.scale.points) == 2:
            return IdeaClaim("An answer that meets every requirement of the rubric for a correct answer.")
        return IdeaClaim(f"An answer that meets the rubric's requirements for a score of {level:g} or more.")


def claim_of(idea: Idea, scheme: Scheme) -> IdeaClaim:
    """With what people have said of its words."""
    heads = {word.head for word in idea.words}
    notes = [
        f"'{each.text}' {'means' if each.status == 'accepted' else 'does not mean'} '{words.head}' here."
        for words in scheme.classes
        if words.head in heads
        for each in words.alternatives
        if each.status != "suggested"
    ]
    wordings = () if idea.accepted else (" ".join(v.text for v in graph.vertices) for graph in idea.wordings)
    return IdeaClaim(
        idea.text, (*idea.accepted, *wordings), idea.rejected, idea.ignored, (*idea.notes, *notes)
    )


def _is_unread(item: Item, scheme: Scheme) -> bool:
    """Whether the ideas fall short of the rubric. Once a person has changed them, they speak for it."""
    own = [idea for idea in scheme.ideas if idea.source != "responses"]
    if not item.rubric.strip():
        return False
    if not any(idea.points > 0 and not (idea.criterion or idea.misconception) for idea in own):
        return True
    if not (scheme.unread or any(idea.criterion for idea in own)):
        return False
    read = rubric_scheme(item)
    same_table = scheme.marking == read.marking or len(own) < len(scheme.ideas)
    return same_table and _worth(own) == _worth(read.ideas)


def _worth(ideas: Sequence[Idea]) -> set[tuple[str, float, bool]]:
    return {(idea.text, idea.points, idea.misconception) for idea in ideas}


def _levels(item: Item) -> tuple[float, ...]:
    """Each score above the lowest or, of a long scale, a few that are evenly spaced."""
    scale = item.scale
    evenly = np.linspace(scale.minimum, scale.maximum, min(len(scale.points), _MAX_LEVELS + 1))
    return tuple(scale.nearest(score) for score in evenly[1:].tolist())


def _finding(idea: Idea, answer: ClaimVerdict) -> Finding:
    return Finding(
        idea=idea.id,
        verdict=answer.verdict,
        probability=RELIABILITY if answer.verdict == "stated" else round(1 - RELIABILITY, 4),
        decided_by="language model",
        spans=answer.spans,
    )
