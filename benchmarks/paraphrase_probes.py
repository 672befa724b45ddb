"""Verdicts on probes whose right verdict is known, and the distances beside the paper's Table 2.

    python -m benchmarks.paraphrase_probes [PROBES]...

A file of probes has the columns source, response, expected and kind. The default is benchmarks/probes/.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from benchmarks.datasets import print_table
from scoring.formats.pairs import read_pairs
from scoring.paraphrase.assessor import Assessor
from scoring.paraphrase.tools import every_level

TABLE_2_SOURCE = "The dog chased the cat."
TABLE_2 = {
    "The dog chased the cat.": (0, 0, 0, 0),
    "The cat chased the dog.": (0.2, 0, 0.1, 0),
    "The cats chased the dogs.": (0.4, 0.2, 0.3, 0.3),
    "The cat didn't chase the dog.": (0.7, 0.4, 0.5, 0.6),
    "Elephants tend to be larger than mice.": (1, 0.8, 0.9, 0.8),
}
"""MED (L), MED (S), MED (LS) and STRUT in McCarthy, Cai and McNamara (2009)."""


def distances(assessor: Assessor, response: str) -> tuple[float, float, float, float]:
    indices = assessor.assess(TABLE_2_SOURCE, response).indices
    return indices.med_l, indices.med_s, indices.med_ls, indices.strut


def print_table_2(assessor: Assessor) -> None:
    rows = (
        [
            response,
            *(
                f"{ours:.2f} ({theirs:g})"
                for ours, theirs in zip(distances(assessor, response), published, strict=True)
            ),
        ]
        for response, published in TABLE_2.items()
    )
    print_table(["Ours (the paper's)", "MED (L)", "MED (S)", "MED (LS)", "STRUT"], rows)


def probe(path: Path, assessor: Assessor) -> list[str]:
    file = read_pairs(path)
    expected, kinds = (file.table.cells(file.table.require(name)) for name in ("expected", "kind"))
    given = [
        each.assessment for each in assessor.measure([(pair.source, pair.response) for pair in file.pairs])
    ]
    good, rivals = defaultdict(list), defaultdict(list)
    for pair, verdict, kind, assessment in zip(file.pairs, expected, kinds, given, strict=True):
        if verdict == "good":
            good[pair.source].append(assessment.quality)
        elif kind in ("copy", "reversed"):
            rivals[pair.source].append(assessment.quality)
    verdicts = list(zip(expected, (assessment.verdict for assessment in given), strict=True))
    return [
        _share([wanted == verdict for wanted, verdict in verdicts]),
        _share([min(good[source]) > max(rivals[source]) for source in good.keys() & rivals.keys()]),
        _share(
            [
                verdict == "good"
                for wanted, verdict in verdicts
                if wanted in ("too_similar", "meaning_changed")
            ]
        ),
    ]


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probes", metavar="PROBES", type=Path, nargs="*")
    files = parser.parse_args().probes or sorted(Path(__file__).with_name("probes").glob("paraphrase-*.csv"))
    assessors = [Assessor(tools) for tools in every_level()]
    print_table(
        [
            "Probes",
            "Tools",
            "Right verdict",
            "Sources with the good ones on top",
            "Copies and contradictions called good",
        ],
        (
            [path.name, assessor.tools.level, *probe(path, assessor)]
            for path in files
            for assessor in assessors
        ),
    )
    print_table_2(assessors[0])


if __name__ == "__main__":
    main()
