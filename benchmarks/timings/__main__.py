"""Time every feature through every interface, at a usual size and at ten times that.

The usual size is a class of 30 with a quiz from Mohler, and 300 responses to an ASAP item. A command or a
call of the library starts a new process with no vectors cached. So does the site before grading, practice,
the workbench and paraphrases, where the first time includes whatever the page before has not loaded.
"""

import benchmarks.harness  # noqa: F401

# isort: split
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from itertools import chain
from pathlib import Path

from benchmarks.datasets import data_parser, percentile_95, print_table
from benchmarks.harness.usage import memory_of, peak_memory, processor_time
from benchmarks.timings.features import FEATURES
from benchmarks.timings.inputs import write_inputs
from benchmarks.timings.scene import Scene, Timing, share_cache

FACTORS = {"Usual": 1, "Ten times": 10}
_FEWEST_FOR_A_PERCENTILE = 20


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--feature", action="append", choices=FEATURES, help="only this; may be repeated")
    parser.add_argument(
        "--times", type=int, choices=FACTORS.values(), help="only at this multiple of the usual size"
    )
    parser.add_argument("--item", default="10", help="an ASAP item (default: %(default)s)")
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a busy machine")
    args = parser.parse_args()
    features = [FEATURES[name] for name in FEATURES if name in (args.feature or FEATURES)]
    sizes = {size: factor for size, factor in FACTORS.items() if args.times in (None, factor)}
    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    memory = []
    with tempfile.TemporaryDirectory() as name:
        cache = share_cache(Path(name) / "cache")
        for size, factor in sizes.items():
            folder = write_inputs(Path(name) / str(factor), args.data, args.item, factor)
            with Scene(folder, cache, cpu=args.cpu) as scene, scene.connected():
                scene.start()
                scene.settle()
                at_start = memory_of(scene.family())
                with peak_memory(scene.family) as peak:
                    for timing in chain.from_iterable(feature(scene) for feature in features):
                        cells = _cells(timing)
                        rows[timing.step, timing.through] += cells
                        print(size, timing.step, timing.through, *cells, sep="; ", file=sys.stderr)
                after = memory_of(scene.family())
                memory.append([size, at_start, peak, after, None if args.feature else scene.idle_memory()])
    clock = "Processor time, summed over processes" if args.cpu else "Time by the clock"
    print(f"{clock}, on ASAP item {args.item}.\n")
    header = ["Feature", "Through", *(f"{size}: {visit}" for size in sizes for visit in ("first", "warm"))]
    print_table(
        header,
        ([*names, *cells, "", ""][: len(header)] for names, cells in rows.items()),
    )
    print_table(
        ["The site's MB (its largest process's)", "At its start", "At most", "After work", "A minute later"],
        memory,
    )
    print(f"All this took {processor_time() + time.process_time():.0f} processor seconds.")


def _cells(timing: Timing) -> list[str]:
    warm = _written(statistics.median(timing.warm)) if timing.warm else ""
    if len(timing.warm) >= _FEWEST_FOR_A_PERCENTILE:
        warm += f" ({_written(percentile_95(timing.warm))})"
    return [_written(timing.first), warm]


def _written(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{seconds * 1000:.0f} ms"


if __name__ == "__main__":
    main()
