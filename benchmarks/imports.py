"""How long a large file takes to come in and go out through the pages, and in how much memory.

    python -m benchmarks.imports DATA_FOLDER [--rows N] [--format csv|xlsx] [--setup embedded|district]

The rows are ASAP's responses over and over, each with its own id and student, two scores and a subgroup.
Before the export every response is given a made-up machine score, so that all of its columns are filled.
Memory is the peak resident size of the largest of the site's processes.
"""

import io
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

import benchmarks.harness  # noqa: F401

# isort: split
from django.db import transaction
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from authoring.models import Import, MachineScore, Membership, Project, Response, Role, Run, User
from authoring.services.bulk import insert_rows
from benchmarks.datasets import data_parser, print_table, read_split
from benchmarks.harness.setups import running
from benchmarks.harness.site import Site, wait_for_jobs
from benchmarks.harness.uploads import import_file
from benchmarks.harness.usage import peak_memory, processor_time
from benchmarks.harness.visitor import Visitor
from scoring.formats.tables import to_cell
from scoring.formats.writing import write_csv, write_xlsx


def large_file(data: Path, count: int, suffix: str) -> io.BytesIO:
    responses = islice(cycle(read_split(data, "asap", "train").responses), count)
    rows = [
        [
            f"r{number}",
            f"s{number}",
            each.item,
            each.text,
            to_cell(each.score),
            to_cell(each.score2),
            "fm"[number % 2],
        ]
        for number, each in enumerate(responses)
    ]
    file = io.BytesIO()
    (write_xlsx if suffix == "xlsx" else write_csv)(
        file, [["id", "student", "item", "response", "score", "score2", "gender"], *rows]
    )
    file.name = f"large.{suffix}"
    file.seek(0)
    return file


def measured(site: Site, name: str, step: Callable[[], object]) -> list[object]:
    start, used = time.perf_counter(), processor_time()
    with peak_memory(site.family) as peak:
        step()
    return [name, f"{time.perf_counter() - start:.1f}", f"{processor_time() - used:.1f}", peak.largest]


def steps(site: Site, data: Path, file: io.BytesIO, count: int) -> Iterator[list[object]]:
    user, project = User.objects.create_user("admin"), Project.objects.create(name="Large")
    Membership.objects.create(project=project, user=user, role=Role.ADMIN)
    import_file(project=project, data=(data / "asap/items.csv").read_bytes(), name="items.csv", actor=user)
    visitor = Visitor(site.url, user)
    body = encode_multipart(BOUNDARY, {"upload": file})

    def bring() -> None:
        page = visitor.send(f"/projects/{project.pk}/imports/new/", body, MULTIPART_CONTENT).location
        visitor.get(page)
        visitor.post(page, {"confirm": ""})
        wait_for_jobs()

    def expect(responses: int) -> None:
        if Response.objects.count() != responses:
            raise RuntimeError(f"There should be {responses:,} responses. {site.processes[0].output}")

    yield measured(site, f"Upload, preview and import {count:,} rows ({len(body) / 1e6:.0f} MB)", bring)
    expect(count)
    batch = Import.objects.latest("pk")
    with transaction.atomic():
        run = Run.objects.create(
            item=project.items.all()[0], scheme={"ideas": [{"id": "a", "text": "An idea", "graph": {}}]}
        )
        score = MachineScore(run=run, score=1, raw_score=1.2, confidence=0.8, ideas=["a"])
        insert_rows(score, ["response"], list(Response.objects.values_list("pk")))

    def export(suffix: str) -> None:
        reply = visitor.get(
            f"/projects/{project.pk}/exports/table/?table=own&import={batch.pk}&format={suffix}"
        )
        if reply.status != 200 or (suffix == "csv" and reply.text.count("An idea") != count):
            raise RuntimeError(f"The export is not whole. {site.processes[0].output}")

    def undo() -> None:
        visitor.post(f"/imports/{batch.pk}/take-back/")
        wait_for_jobs()

    yield measured(site, "Export it as CSV", lambda: export("csv"))
    yield measured(site, "Export it as XLSX", lambda: export("xlsx"))
    yield measured(site, "The same file again", bring)
    expect(count)
    yield measured(site, "Undo the import", undo)
    expect(0)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--format", choices=["csv", "xlsx"], default="csv")
    parser.add_argument("--setup", choices=["embedded", "district"], default="embedded")
    args = parser.parse_args()
    file = large_file(args.data, args.rows, args.format)
    with tempfile.TemporaryDirectory() as folder, running(args.setup, Path(folder)) as site, site.connected():
        print_table(
            ["Step", "Seconds", "Processor seconds", "Peak MB"], steps(site, args.data, file, args.rows)
        )


if __name__ == "__main__":
    main()
