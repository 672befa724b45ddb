"""How long one paraphrase takes through the practice page, warm, timed by the caller on loopback.

    python -m benchmarks.practice

Each source of the fresh probes is an item with a link. Each response is sent once, so its words are new.
"""

import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import benchmarks.harness  # noqa: F401

# isort: split
from authoring.models import Item, Project
from authoring.models.practice import PracticeLink
from benchmarks.datasets import print_table
from benchmarks.harness.setups import running
from benchmarks.harness.site import wait_for
from benchmarks.harness.visitor import Visitor
from scoring.formats.pairs import read_pairs

PROBES = Path(__file__).with_name("probes") / "paraphrase-fresh.csv"


def milliseconds(student: Visitor, path: str, responses: list[str]) -> list[float]:
    def send(text: str) -> int:
        return student.post(path, {"text": text}, HX_Request="true").status

    wait_for(lambda: send("This only waits until the item is ready.") != 202, "the model", 900)
    taken = []
    for response in responses:
        start = time.perf_counter()
        if (status := send(response)) != 200:
            raise RuntimeError(f"The practice page answered {status}.")
        taken.append((time.perf_counter() - start) * 1000)
    return taken


def main() -> None:
    by_source = defaultdict(list)
    for pair in read_pairs(PROBES).pairs:
        by_source[pair.source].append(pair.response)
    taken = []
    with tempfile.TemporaryDirectory() as folder, running("embedded", Path(folder)) as site, site.connected():
        project = Project.objects.create(name="Practice")
        for number, (source, responses) in enumerate(by_source.items()):
            item = Item.objects.create(
                project=project,
                name=str(number),
                kind=Item.Kind.PARAPHRASE,
                stimulus=source,
                min_score=1,
                max_score=6,
            )
            path = PracticeLink.objects.create(item=item).get_absolute_url()
            taken += milliseconds(Visitor(site.url), path, responses)
    figures = (statistics.median(taken), statistics.quantiles(taken, n=20)[-1])
    print_table(
        ["Attempts", "Median ms", "95th percentile ms"], [[len(taken), *(f"{each:.1f}" for each in figures)]]
    )


if __name__ == "__main__":
    main()
