"""A second worker's speed-up, and a worker's memory over 100 jobs.

python -m benchmarks.workers
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import benchmarks.harness  # noqa: F401

# isort: split
from authoring.models import Job, Project, User
from authoring.services.scorings import start_scoring
from authoring.services.training import start_training
from benchmarks.harness.classes import add_item, publish_latest
from benchmarks.harness.setups import District, running
from benchmarks.harness.site import Site, wait_for_jobs

ITEMS, SCORED, UNSCORED = 4, 300, 2000
JOBS = 100
PATIENCE = 900


def main() -> None:
    print("| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for measure in (speed_up, memory):
            for row in measure(Path(folder) / measure.__name__):
                print("| {} | {} |".format(*row), flush=True)


def speed_up(folder: Path) -> list[tuple[str, str]]:
    """On PostgreSQL and Redis. On Linux each worker is held to one core, as if on a machine of its own."""
    times = []
    with running("district", folder, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1") as site, site.connected():
        assert isinstance(site, District)
        admin = User.objects.create_user("admin")
        for core in (0, 1):
            if core:
                site.start_worker("long", "second")
            _hold_to_core(site.worker("long"), core)
            _train_and_score(f"Warming {core + 1}", admin, items=2 * core + 1, scored=30, unscored=0)
            times.append(_train_and_score(f"With {core + 1}", admin, ITEMS, SCORED, UNSCORED))
    work = (f"Training {ITEMS} items of {SCORED} scored responses", f"Scoring {ITEMS * UNSCORED:,} responses")
    return [
        (f"{name}: one worker, two, speed-up", f"{one:.1f} s, {two:.1f} s, {one / two:.2f}x")
        for name, one, two in zip(work, *times, strict=True)
    ]


def memory(folder: Path) -> list[tuple[str, str]]:
    """One worker trains, scores and refers in turn. Each model is new, and is loaded to score."""
    with Site(folder) as site, site.connected():
        site.serve("web")
        worker = site.launch("worker")
        admin, sizes = User.objects.create_user("admin"), []
        while (done := Job.objects.count()) < JOBS:
            _train_and_score(f"Round {done}", admin, items=1, scored=40, unscored=40)
            sizes.append(psutil.Process(worker.pid).memory_info().rss / 2**20)
    quarter = len(sizes) // 4
    medians = (f"{median(sizes[start : start + quarter]):.0f}" for start in range(0, 4 * quarter, quarter))
    return [(f"A worker's memory over {done} jobs, median of each quarter", f"{', '.join(medians)} MB")]


def _train_and_score(name: str, admin: User, items: int, scored: int, unscored: int) -> tuple[float, float]:
    project = Project.objects.create(name=name)
    made = [add_item(project, number, scored=scored, unscored=unscored) for number in range(items)]
    began = time.perf_counter()
    start_training(items=made, actor=admin)
    wait_for_jobs(PATIENCE)
    training = time.perf_counter() - began
    for item in made:
        publish_latest(item, admin)
    began = time.perf_counter()
    for item in made:
        start_scoring(item=item, actor=admin)
    wait_for_jobs(PATIENCE)
    if failed := project.jobs.exclude(state=Job.State.DONE).first():
        raise RuntimeError(failed.error)
    return training, time.perf_counter() - began


def _hold_to_core(process: psutil.Process, core: int) -> None:
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        for thread in process.threads():
            os.sched_setaffinity(thread.id, [cores[core % len(cores)]])


if __name__ == "__main__":
    main()
