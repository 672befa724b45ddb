"""The blind random sample: fresh responses, scored by people who can't see the model, to check a report."""

import random
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import HumanScore, Item, Job, Response, Run, User
from authoring.models.jobs import Queue
from authoring.models.runs import BlindScore
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.held_out import report_of, require_current_scale
from authoring.services.loaded import model_blob_id, model_of
from authoring.services.score_versions import standing_scores
from authoring.services.scores import give_score, lock_scales, refresh_scores
from authoring.services.versions import Difference, require_seen, version_of
from scoring import InputError
from scoring.evaluation import Report
from scoring.items import Scale

SIZES = (50, 100, 200, 400)
FEWEST_TO_SAMPLE = 10


@dataclass(frozen=True, slots=True)
class Sample:
    size: int
    scored: int
    report: Report | None = None
    """Only once all are scored, so that nobody can stop at a flattering moment."""
    confirms: bool = False
    """Whether the run's own QWK is no higher than the sample allows."""
    corrected_late: int = 0


def samples_of(runs: Collection[Run]) -> dict[int, Sample]:
    """By run, for those that have one."""
    rows = BlindScore.objects.filter(run__in=[run.pk for run in runs]).order_by("pk")
    entries = defaultdict(list)
    for pk, *entry in rows.values_list("run", "human_score", "machine_score", "corrected_late"):
        entries[pk].append(entry)
    return {run.pk: _sample(run, *zip(*entries[run.pk], strict=True)) for run in runs if run.pk in entries}


def sample_of(run: Run) -> Sample | None:
    return samples_of([run]).get(run.pk)


def reports_of(runs: Collection[Run]) -> dict[int, Report]:
    """Finished runs' reports as they stand. A blind sample can overrule a report's verdict either way."""
    reports = {run.pk: report_of(run) for run in runs}
    for pk, sample in samples_of(runs).items():
        own, blind = reports[pk], sample.report
        if blind and blind.verdict != own.verdict and (blind.verdict == "ready" or not sample.confirms):
            summary = (
                f"Its blind sample overrules the held-out verdict, “{own.verdict_name}”. {blind.summary}"
            )
            reports[pk] = replace(own, verdict=blind.verdict, summary=summary)
    return reports


def standing_report(run: Run) -> Report:
    return reports_of([run])[run.pk]


def _sample(run: Run, human: tuple[Any, ...], machine: tuple[float, ...], late: tuple[bool, ...]) -> Sample:
    if None in human:
        return Sample(len(human), len(human) - human.count(None))
    report = _evaluated(report_of(run).scale, human, machine)
    confirms = run.qwk is not None and report.qwk_high is not None and run.qwk <= report.qwk_high
    return Sample(len(human), len(human), report, confirms, sum(late))


@lru_cache(maxsize=512)
def _evaluated(scale: Scale, human: tuple[float, ...], machine: tuple[float, ...]) -> Report:
    from scoring.evaluation import evaluate

    return evaluate(scale, human, machine)


def unseen_responses(run: Run) -> QuerySet[Response]:
    """The responses whose scores the run did not learn from, even if they were scored since."""
    known = HumanScore.objects.filter(response=OuterRef("pk"), pk__lte=run.last_score_id)
    return run.item.responses.filter(Q(human_score=None) | ~Exists(known))


def can_sample(run: Run) -> bool:
    return unseen_responses(run)[:FEWEST_TO_SAMPLE].count() == FEWEST_TO_SAMPLE


def start_sample(*, run: Run, size: int, actor: User) -> Job:
    """Queue a run's only sample, so that nobody can draw again until the figure pleases."""
    if run.sample_given_up or run.blind_scores.exists():
        raise InputError("This run has had its blind sample already.")
    model_blob_id(run)
    require_current_scale(run, run.item)
    if not can_sample(run):
        raise InputError(
            f"A blind sample needs {FEWEST_TO_SAMPLE} responses that the model did not learn from."
        )
    arguments = {"run": run.pk, "size": size}
    return draw_sample.enqueue(
        project=run.item.project, item=run.item, actor=actor, arguments=arguments, key=str(run.pk)
    )


@job_kind("sample", title="Drawing a blind sample", queue=Queue.SHORT, action=Action.TRAIN)
def draw_sample(claim: Claim) -> None:
    run = Run.objects.select_related("item").defer("scheme").get(pk=claim.arguments["run"])
    unseen = list(unseen_responses(run).values_list("pk", flat=True))
    drawn = random.sample(unseen, min(claim.arguments["size"], len(unseen)))
    texts = dict(Response.objects.filter(pk__in=drawn).values_list("pk", "text"))
    scores = model_of(run).score(run.item_key, list(texts.values()), progress=claim.progress)
    machine = {pk: given.score for pk, given in zip(texts, scores, strict=True)}
    with claim.finishing():
        lock_scales([run.item_id])
        run.refresh_from_db(fields=["sample_given_up"])
        require_current_scale(run, Item.objects.get(pk=run.item_id))
        kept = set(Response.objects.filter(pk__in=drawn).values_list("pk", flat=True))
        if not (run.sample_given_up or run.blind_scores.exists()):
            BlindScore.objects.bulk_create(
                BlindScore(run=run, response_id=pk, machine_score=machine[pk]) for pk in drawn if pk in kept
            )
            refresh_scores(Response.objects.filter(pk__in=drawn))


def blind_version(entry: BlindScore) -> str:
    return version_of({"score": entry.human_score})


@transaction.atomic
def score_blind(*, entry: BlindScore, score: float, actor: User, seen: str = "") -> None:
    """Give a blind score, or correct the one that she has `seen`.

    It is also the response's human score, unless a person has given it one some other way.
    """
    lock_scales([entry.run.item_id])
    require_current_scale(entry.run, Item.objects.get(pk=entry.run.item_id))
    if not (stored := BlindScore.objects.select_related("response").filter(pk=entry.pk).first()):
        raise InputError("This sample has just been given up.")
    if (before := stored.human_score) == score:
        return
    pending = entry.run.blind_scores.filter(human_score=None)
    if before is not None:
        difference = Difference("score", "The blind score", f"{before:g}", f"{score:g}")
        require_seen(seen or version_of({"score": None}), before, difference)
        stored.corrected_late |= not pending.exists()
        detail = f"Run {stored.run_id}: {before:g} to {score:g}"
        audit(actor=actor, project=entry.run.item.project, action="Corrected a blind score", detail=detail)
    stored.human_score, stored.scored_by, stored.scored_at = score, actor, timezone.now()
    stored.save()
    standing = standing_scores([stored.response_id]).get(stored.response_id)
    if standing is None or (standing.source, standing.score) == (HumanScore.Source.SAMPLE, before):
        give_score(responses=[stored.response], score=score, source=HumanScore.Source.SAMPLE, actor=actor)
    if not pending.exists():
        refresh_scores(Response.objects.filter(blind_scores__run=entry.run))


@transaction.atomic
def give_up_samples(*, item: Item, actor: User, run: Run | None = None) -> None:
    """End a run's unfinished sample, or all of the item's, with no result. The hidden scores come back."""
    lock_scales([item.pk])
    runs = item.runs.filter(pk=run.pk) if run else item.runs.all()
    for pk in set(BlindScore.objects.filter(run__in=runs, human_score=None).values_list("run", flat=True)):
        entries = BlindScore._base_manager.filter(run=pk)
        drawn = list(entries.values_list("response", flat=True))
        entries.delete()
        Run.objects.filter(pk=pk).update(sample_given_up=True)
        refresh_scores(Response.objects.filter(pk__in=drawn))
        audit(actor=actor, project=item.project, action="Gave up a blind sample", detail=f"{item}, run {pk}")
