"""Files to upload, and filling a project from one without going through a page."""

import csv
import io
from collections.abc import Iterable, Sequence

from authoring.models import Import, Project, User
from authoring.services.imports.drafts import read_upload
from authoring.services.imports.running import import_table
from scoring.items import Item


def import_file(*, project: Project, data: bytes, name: str, actor: User | None) -> Import:
    """Import a file of items or of responses with no preview. Any problem refuses all of it."""
    kind, tables = read_upload([(name, data)])
    return import_table(project=project, table=tables[0], kind=kind, actor=actor)


def export_of(items: Sequence[Item], answers: Iterable[Sequence[str]]) -> bytes:
    """A quiz as Canvas would write it before any grading, from the answers to each question."""
    out = io.StringIO()
    asked = [cell for at, item in enumerate(items, 101) for cell in (f"{at}: {item.prompt}", "5.0")]
    rows: list[list[object]] = [
        ["name", "id", "section", "attempt", *asked, "n correct", "n incorrect", "score"]
    ]
    for at, paper in enumerate(zip(*answers, strict=True), 1):
        cells = [cell for text in paper for cell in (text, "0.0")]
        rows.append([f"S{at:02}", 5000 + at, "A", 1, *cells, 0, 0, 0])
    csv.writer(out).writerows(rows)
    return out.getvalue().encode()
