"""What is wrong with an item's scored responses, found before any training."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from scoring.evaluation.verdict import EXAMPLES_OF_EACH_SCORE
from scoring.items import Response, Scale

Ids = tuple[str, ...]


class InconsistentScores(Struct, frozen=True):
    """One text that was given different scores."""

    text: str
    responses: tuple[Response, ...]


class DataCheck(Struct, frozen=True, kw_only=True):
    counts: dict[float, int]
    """How many responses have each score of the scale."""
    credited_blank: Ids
    """Blank responses that have more than the lowest score."""
    out_of_range: Ids
    conflicts: tuple[InconsistentScores, ...]

    @property
    def scored(self) -> int:
        return sum(self.counts.values())

    @property
    def scarce(self) -> tuple[float, ...]:
        return tuple(score for score, count in self.counts.items() if count < EXAMPLES_OF_EACH_SCORE)

    @property
    def problems(self) -> tuple[str, ...]:
        """A sentence for each kind of thing that a person should look at."""
        scarce = [f"{score:g}" for score in self.scarce] if self.scored else []
        conflicts = [" / ".join(r.id for r in conflict.responses[:3]) for conflict in self.conflicts]
        found = {
            "Responses with a score outside the scale": self.out_of_range,
            "Blank responses that were given credit": self.credited_blank,
            "The same text with different scores": conflicts,
            f"Scores with fewer than {EXAMPLES_OF_EACH_SCORE} examples": scarce,
        }
        return tuple(
            f"{what}: {', '.join(names[:5])}{f' and {len(names) - 5} more' if len(names) > 5 else ''}."
            for what, names in found.items()
            if names
        )


def check_data(scale: Scale, responses: Iterable[Response]) -> DataCheck:
    """Check the scored ones among an item's responses. Letter case and spacing do not make texts differ."""
    given: Counter[float] = Counter()
    alike = defaultdict(list)
    out_of_range = []
    for response in responses:
        if response.score is None:
            continue
        if response.score in scale and (response.score2 is None or response.score2 in scale):
            given[response.score] += 1
            alike[" ".join(response.text.casefold().split()).rstrip(".!")].append(response)
        else:
            out_of_range.append(response.id)

    counts = dict.fromkeys(scale.points, 0)
    for score, count in given.items():
        counts[scale.nearest(score)] += count
    blank = alike.pop("", [])
    return DataCheck(
        counts=counts,
        credited_blank=tuple(response.id for response in blank if response.score != scale.minimum),
        out_of_range=tuple(out_of_range),
        conflicts=tuple(
            InconsistentScores(same[0].text, tuple(same))
            for same in alike.values()
            if any(response.score != same[0].score for response in same)
        ),
    )
