"""Where each of a project's items stands: its models, and what has changed since it was last trained."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Max, Q, QuerySet, When

from authoring.models import Edit, HumanScore, Item, Project, Response, Run
from authoring.models.publications import Publication
from authoring.models.scorings import Scoring
from authoring.services.held_out import is_usable
from authoring.services.referrals import Tally, tallies
from authoring.services.samples import reports_of
from authoring.services.wording import counted
from scoring.estimators import RECIPE_OUTLINES
from scoring.evaluation import Readiness


@dataclass(frozen=True, slots=True, kw_only=True)
class ItemStatus:
    item: Item
    latest: Run | None
    """The newest run that finished."""
    published: Run | None
    attempt: Run | None
    """A newer run that is under way, or that failed."""
    latest_verdict: Readiness | None
    published_verdict: Readiness | None
    tally: Tally
    changes: tuple[str, ...]
    was_published: bool
    """Whether the latest run ever was. One that was rolled back is not offered again."""
    drifted: bool
    """Whether the responses last scored were unlike those that their model learned from."""

    @property
    def is_due(self) -> bool:
        return self.latest is None or bool(self.changes)

    @property
    def has_unpublished(self) -> bool:
        return self.latest is not None and self.latest != self.published

    @property
    def is_ready_to_publish(self) -> bool:
        if self.latest is None or self.was_published:
            return False
        return self.latest_verdict == "ready" and is_usable(self.latest, self.item)

    @property
    def recipe(self) -> str:
        """The one to retrain with. Empty for the default."""
        return self.latest.recipe if self.latest and self.latest.recipe in RECIPE_OUTLINES else ""


def latest_runs(items: Sequence[Item]) -> QuerySet[Run]:
    """The newest finished run of each item that has one."""
    finished = Run.objects.filter(item__in=items, finished_at__isnull=False)
    return Run.objects.filter(pk__in=finished.values("item").annotate(last=Max("pk")).values("last"))


def items_by_name(project: Project) -> list[Item]:
    """As a person sorts them, with 'Q2' before 'Q10'."""

    def parts(item: Item) -> list[tuple[int, str]]:
        pieces = re.split("([0-9]+)", item.name.casefold())
        return [(int(piece), "") if at % 2 else (0, piece) for at, piece in enumerate(pieces)]

    return sorted(project.items.order_by("pk"), key=parts)


def item_statuses(items: Sequence[Item], among: Q | None = None) -> list[ItemStatus]:
    """Each tally is `among` those responses. What has changed is the model's, which learns from them all."""
    runs = Run.objects.defer("scheme", "curve")
    latest = {run.item_id: run for run in latest_runs(items).select_related("item").defer("scheme", "curve")}
    published = runs.in_bulk([item.published_run_id for item in items])
    newest = Run.objects.filter(item__in=items).values("item").annotate(last=Max("pk")).values("last")
    attempts = {
        run.item_id: run for run in runs.filter(pk__in=newest, finished_at=None).select_related("job")
    }
    tried = set(Publication.objects.filter(run__in=latest.values()).values_list("run__item", flat=True))
    scorings = Scoring.objects.filter(run__item__in=items, scored__gt=0).order_by("pk")
    drift = dict(scorings.values_list("run__item", "drift"))
    counts = tallies(items, among)
    scored = Response.objects.filter(item__in=items, human_score__isnull=False)
    by_people = dict(scored.values_list("item").annotate(Count("pk")))
    verdicts = {pk: each.verdict for pk, each in reports_of({*latest.values(), *published.values()}).items()}
    edits = _since(Edit.objects.all(), "item", "last_edit_id", latest)
    scores = _since(HumanScore.objects.all(), "response__item", "last_score_id", latest)

    def changes(item: Item) -> tuple[str, ...]:
        if (run := latest.get(item.pk)) is None:
            return ()
        found = (
            (run.read_at and item.updated_at > run.read_at, "the item was edited"),
            (item.pk in edits, "the scheme was edited"),
            (item.pk in scores, counted(scores.get(item.pk, 0), "new or changed score")),
            (by_people.get(item.pk, 0) < run.scored_count, "scored responses were removed"),
        )
        return tuple(words for happened, words in found if happened)

    return [
        ItemStatus(
            item=item,
            latest=latest.get(item.pk),
            published=published.get(item.published_run_id),
            attempt=attempts.get(item.pk),
            latest_verdict=verdicts[latest[item.pk].pk] if item.pk in latest else None,
            published_verdict=verdicts.get(item.published_run_id or 0),
            tally=counts[item.pk],
            changes=changes(item),
            was_published=item.pk in tried,
            drifted=bool(drift.get(item.pk)),
        )
        for item in items
    ]


def _since(rows: QuerySet[Any], item: str, marker: str, runs: dict[int, Run]) -> dict[int, int]:
    """For each item, how many rows are newer than the last that its run read."""
    if not runs:
        return {}
    marks = {pk: getattr(run, marker) for pk, run in runs.items()}
    own = Case(*(When(**{item: pk}, then=mark) for pk, mark in marks.items()))
    newer = rows.filter(pk__gt=min(marks.values())).filter(pk__gt=own)
    return dict(newer.order_by().values_list(item).annotate(Count("pk")))
