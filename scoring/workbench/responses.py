"""What a scheme finds in one text, and the responses on which it disagrees most with people."""

from itertools import compress
from typing import Literal

import numpy as np
from msgspec import Struct

from scoring.patterns.scheme import Idea, Pattern
from scoring.text.normal import Repair
from scoring.text.tokens import Span
from scoring.workbench.version import Excerpt, Version

ResponseFilter = Literal["missed", "doubtful", "all"]

# Having all of an idea's words counts as much as being scored two whole scales too low.
_COVERAGE_WEIGHT = 2


class Matches(Struct, frozen=True):
    """What the patterns alone find in a text."""

    ideas: tuple[tuple[Idea, tuple[Span, ...]], ...]
    """Those found, each with its words."""
    repairs: tuple[Repair, ...]
    """The words that were read as others: misspellings, and accepted alternatives."""


def find_matches(version: Version, text: str) -> Matches:
    readings = version.read([text])
    normal = readings.corpus.texts[0]
    found = compress(version.scheme.ideas, readings.found[0])
    ideas = tuple((idea, readings.idea_spans(0, idea)) for idea in found)
    return Matches(ideas, (*normal.repairs, *normal.replacements))


def rank_responses(version: Version, idea: Idea | None, show: ResponseFilter, search: str = "") -> list[int]:
    """Rows, the most instructive first.

    "missed": people scored it above the scheme and, given an idea, it has many of its words but lacks it.
    "doubtful": people scored it below the scheme and, given an idea, it has it.
    """
    responses = version.responses
    span = responses.scale.maximum - responses.scale.minimum
    residuals = np.nan_to_num(responses.scores - version.table_scores) / span
    wanted = np.ones(len(residuals), bool)
    if idea:
        residuals *= -1 if idea.misconception else 1
        coverage = version.readings.coverage[:, version.column(idea.id)]
        if show == "missed":
            wanted, residuals = ~version.rows(idea) & (coverage > 0), residuals + _COVERAGE_WEIGHT * coverage
        elif show == "doubtful":
            wanted = version.rows(idea)
    elif show != "all":
        wanted = (residuals > 0 if show == "missed" else residuals < 0) | ~responses.scored
    order = np.argsort(
        {"missed": -residuals, "doubtful": residuals, "all": 0 * residuals}[show], kind="stable"
    )
    rows: list[int] = order[wanted[order]].tolist()
    search = search.casefold()
    return [row for row in rows if search in responses[row].text.casefold()] if search else rows


def partial_match(version: Version, row: int, idea: Idea) -> tuple[Excerpt, list[str]]:
    """A response with whichever of an idea's words it has, and the required ones that it lacks."""
    best: tuple[Excerpt, list[str]] | None = None
    for steps in version.reader.wordings[idea.id]:
        had = [step for step in steps if version.readings.rows(step)[row]]
        spans = version.spans(row, Pattern(id="", kind="token", chains=tuple((step,) for step in had)))
        lacking = ["not " * s.negated + s.head for s, required in steps.items() if required and s not in had]
        if best is None or len(lacking) < len(best[1]):
            best = version.responses.example(row, spans), lacking
    assert best
    return best
