"""Whether the model treats groups of students as people did."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from scoring.evaluation.agreement import Floats, nearest, qwk, varies
from scoring.evaluation.results import Subgroup
from scoring.items import Scale

MAX_SUBGROUP_DIFFERENCE = 0.10
SMALLEST_JUDGED_GROUP = 30


def subgroups(
    scale: Scale, human: Floats, machine: Floats, groups: Mapping[str, Sequence[str]]
) -> tuple[Subgroup, ...]:
    """A row for each value of each column. A response with a blank value belongs to no group."""
    gaps = _standardised(machine) - _standardised(human) if varies(human) and varies(machine) else None

    def subgroup(column: str, name: str, rows: list[int]) -> Subgroup:
        difference = None if gaps is None else float(gaps[rows].mean())
        judged = difference is not None and len(rows) >= SMALLEST_JUDGED_GROUP
        return Subgroup(
            column=column,
            name=name,
            n=len(rows),
            qwk=qwk(nearest(human[rows], scale), nearest(machine[rows], scale)),
            difference=difference,
            passed=abs(difference or 0) <= MAX_SUBGROUP_DIFFERENCE if judged else None,
        )

    return tuple(
        subgroup(column, name, rows)
        for column, values in groups.items()
        for name, rows in _members(values).items()
    )


def _members(values: Sequence[str]) -> dict[str, list[int]]:
    """The rows of each group, under its first spelling: "Yes" and "yes " are one group."""
    names: dict[str, str] = {}
    rows = defaultdict(list)
    for row, value in enumerate(values):
        if name := value.strip():
            rows[names.setdefault(name.casefold(), name)].append(row)
    return dict(sorted(rows.items()))


def _standardised(scores: Floats) -> Floats:
    return (scores - float(scores.mean())) / float(scores.std(ddof=1))
