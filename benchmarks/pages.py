"""Server time and queries of every list and queue page, in a project of 200,000 responses."""

import benchmarks.harness  # noqa: F401

# isort: split
import argparse
import time
from collections.abc import Iterator
from typing import NamedTuple

from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from authoring.models import Membership, Project, Role, User
from authoring.services.preloading import preload
from authoring.services.workbenches import workbench_within
from benchmarks.datasets import print_table
from benchmarks.large_project import fill

SMALL = 2400
MOST_MILLISECONDS = 300

_PROJECT_PAGES = (
    "project",
    "project_models",
    "project_review",
    "todo",
    "imports",
    "exports",
    "members",
    "project_audit",
)
_ITEM_PAGES = (
    "item",
    "data_check",
    "responses",
    "runs",
    "review",
    "scoring",
    "practice",
    "grade",
    "grade_summary",
)
_SCHEME_PAGES = (
    "scheme",
    "scheme_queue",
    "scheme_responses",
    "scheme_patterns",
    "scheme_history",
    "scheme_changes",
)


# These come at once and then fetch their content, which is what is measured.
_FETCHED = ("grade", "grade_summary")


class Timing(NamedTuple):
    """Milliseconds: the first request, and the median of the next three by the clock and the processor."""

    first: int
    warm: int
    processor: int
    queries: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--responses", type=int, default=200_000)
    parser.add_argument("--items", type=int, default=12, help="at least 2")
    args = parser.parse_args()
    call_command("migrate", verbosity=0)
    preload().result()
    small, large = (_measure(size, args.items) for size in (SMALL, args.responses))
    print_table(
        [
            "Page",
            "First request, ms",
            "Warm, ms",
            "Processor, ms",
            "Queries",
            f"Queries at {SMALL:,} responses",
        ],
        ((name, *timing, small[name].queries) for name, timing in large.items()),
    )
    failed = [
        name
        for name, timing in large.items()
        if timing.warm >= MOST_MILLISECONDS or timing.queries > small[name].queries
    ]
    if failed:
        raise SystemExit(f"Too slow, or with more queries: {'; '.join(failed)}")


def _measure(size: int, items: int) -> dict[str, Timing]:
    with transaction.atomic():
        project = Project.objects.create(name=f"{size} responses")
        user = User.objects.create_user(f"admin-{size}")
        Membership.objects.create(project=project, user=user, role=Role.ADMIN)
        fill(project, size, items)
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return {name: _time(client, url, htmx=name.split()[0] in _FETCHED) for name, url in _pages(project)}


def _time(client: Client, url: str, *, htmx: bool) -> Timing:
    clock, processor = [], []
    for _ in range(4):
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as queries:
            start = time.perf_counter(), time.thread_time()
            status = client.get(url, follow=True, headers={"HX-Request": "true"} if htmx else {}).status_code
            clock.append(round(1000 * (time.perf_counter() - start[0])))
            processor.append(round(1000 * (time.thread_time() - start[1])))
        if status != 200:
            raise RuntimeError(f"{url} answered {status}.")
    return Timing(clock[0], sorted(clock[1:])[1], sorted(processor[1:])[1], len(queries))


def _pages(project: Project) -> Iterator[tuple[str, str]]:
    def page(name: str, pk: int, query: str = "", note: str = "") -> tuple[str, str]:
        return f"{name}{query} {note}".strip(), reverse(name, args=[pk]) + query

    by_people, by_model = project.items.order_by("pk")[:2]
    run = by_people.runs.latest("pk")
    case = run.predictions.filter(gap__gt=0, response__verdicts=None).earliest("pk")
    yield "projects", reverse("projects")
    yield from (page(name, project.pk) for name in _PROJECT_PAGES)
    for query in ("?page=999999", "?search=water", "?direction=high", "?flag=any", "?show=reviewed"):
        yield page("project_review", project.pk, query)
    yield page("import", project.imports.get().pk)
    for item, note in ((by_people, "(people scored all)"), (by_model, "(a model scored most)")):
        yield from (page(name, item.pk, note=note) for name in _ITEM_PAGES)
        # Until the workbench has read the responses, its pages only say that it is reading.
        workbench_within(item, 600)
        yield from (page(name, item.pk, note=note) for name in _SCHEME_PAGES)
        yield from (page("responses", item.pk, query, note) for query in ("?page=999999", "?q=water"))
    yield page("referred", by_model.pk)
    yield page("response", by_model.responses.latest("pk").pk)
    yield from (page(name, run.pk) for name in ("report", "compare"))
    yield from (page(name, case.pk) for name in ("case", "case_evidence", "case_similar"))


if __name__ == "__main__":
    main()
