"""Time every feature through every interface, at a usual size and at ten times that.

A first time is that of a process which has just started, with no vectors cached.
"""

import benchmarks.harness  # noqa: F401

# isort: split
import statistics
import sys
import tempfile
from collections import defaultdict
from itertools import chain
from pathlib import Path

from benchmarks.datasets import data_parser, percentile_95, print_table
from benchmarks.timings.features import FEATURES
from benchmarks.timings.inputs import write_inputs
from benchmarks.timings.scene import Scene, Timing, share_cache

FACTORS = {"Usual": 1, "Ten times": 10}
_FEWEST_FOR_A_PERCENTILE = 20


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--feature", action="append", choices=FEATURES, help="only this; may be repeated")
    parser.add_argument("--item", default="10", help="an ASAP item (default: %(default)s)")
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a busy machine")
    args = parser.parse_args()
    features = [FEATURES[name] for name in FEATURES if name in (args.feature or FEATURES)]
    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        cache = share_cache(Path(name) / "cache")
        for size, factor in FACTORS.items():
            folder = write_inputs(Path(name) / str(factor), args.data, args.item, factor)
            with Scene(folder, cache, cpu=args.cpu) as scene, scene.connected():
                scene.start()
                for timing in chain.from_iterable(feature(scene) for feature in features):
                    cells = _cells(timing)
                    rows[timing.step, timing.through] += cells
                    print(size, timing.step, timing.through, *cells, sep="; ", file=sys.stderr)
    clock = "Processor time, summed over processes" if args.cpu else "Time by the clock"
    print(f"{clock}, on ASAP item {args.item}.\n")
    header = ["Feature", "Through", *(f"{size}: {visit}" for size in FACTORS for visit in ("first", "warm"))]
    print_table(
        header,
        ([*names, *cells, "", ""][: len(header)] for names, cells in rows.items()),
    )


def _cells(timing: Timing) -> list[str]:
    warm = _written(statistics.median(timing.warm)) if timing.warm else ""
    if len(timing.warm) >= _FEWEST_FOR_A_PERCENTILE:
        warm += f" ({_written(percentile_95(timing.warm))})"
    return [_written(timing.first), warm]


def _written(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{seconds * 1000:.0f} ms"


if __name__ == "__main__":
    main()
