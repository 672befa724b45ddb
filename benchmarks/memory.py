"""The memory of a whole site while one item of 2,000 responses goes through everything, and of the commands.

With no scores the inference model reads every response, which takes minutes where they are long.
"""

import benchmarks.harness  # noqa: F401

# isort: split
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import psutil
from django.urls import reverse

from authoring.models.practice import PracticeLink
from benchmarks.datasets import data_parser, grown, print_table, read_split
from benchmarks.harness.site import wait_for, wait_for_jobs
from benchmarks.harness.usage import memory_of, peak_memory
from benchmarks.timings.classes import practise
from benchmarks.timings.inputs import write_items, write_responses
from benchmarks.timings.scene import HTMX, LONGEST_JOB, Scene, expect, share_cache


def in_the_site(scene: Scene) -> Iterator[tuple[str, Callable[[], object]]]:
    def until(route: str, is_there: Callable[[str], bool], **headers: str) -> None:
        path = reverse(route, args=[scene.item.pk])
        wait_for(lambda: is_there(scene.page(path, None, **headers)), route, LONGEST_JOB, pause=1)

    def score() -> None:
        scene.page(reverse("scoring", args=[scene.item.pk]), {"percent": 15})
        wait_for_jobs(LONGEST_JOB)
        expect(not scene.item.responses.filter(human_score=None, machine_score=None).exists(), "every score")

    def try_practice() -> None:
        practise(scene, PracticeLink.objects.create(item=scene.item).get_absolute_url(), "It is a trial.")

    yield "Import", lambda: (scene.item, scene.add("batch.csv"))
    yield "Open the workbench", lambda: until("scheme", lambda page: "do=add-idea" in page)
    yield "Grade", lambda: until("grade", lambda page: 'id="fill-in"' not in page, **HTMX)
    yield "Train", lambda: scene.run
    yield "Score the rest", score
    yield "Practise", try_practice


def measure(scene: Scene, *, commands: bool) -> Iterator[list[object]]:
    scene.start()
    scene.settle()
    yield ["At its start", memory_of(scene.family())]
    for name, step in in_the_site(scene):
        with peak_memory(scene.family) as peak:
            step()
            scene.settle()
        yield [name, peak]
    yield ["Idle after work", scene.idle_memory()]
    scene.web.stop()
    for line in (
        "train items.csv scored.csv --out models",
        "score model scored.csv --out out.csv",
    ) * commands:
        with peak_memory(psutil.Process().children) as peak:
            scene.command(line, line)
        yield [f"`rubricate {line.split()[0]}`", peak]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--set", default="asap", help="a data set (default: %(default)s)")
    parser.add_argument("--item", default="2", help="(default: %(default)s, with the longest responses)")
    parser.add_argument("--responses", type=int, default=2000)
    parser.add_argument("--no-scores", action="store_true")
    parser.add_argument("--no-commands", action="store_true")
    args = parser.parse_args()
    split = read_split(args.data, args.set, "train", [args.item])
    [item], rows = split.items, grown(split.responses)
    unscored = ((text, None) for text, _ in rows)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_items(folder / "items.csv", [item])
        write_responses(
            folder / "scored.csv", item, islice(unscored if args.no_scores else rows, args.responses)
        )
        write_responses(folder / "batch.csv", item, islice(unscored, 30))
        with Scene(folder, share_cache(folder / "cache"), cpu=False) as scene, scene.connected():
            print_table(
                ["Step", "Peak MB (the largest process's)"], measure(scene, commands=not args.no_commands)
            )


if __name__ == "__main__":
    main()
