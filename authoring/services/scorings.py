"""Scoring an item's remaining responses with its published model, a chunk to a job."""

from dataclasses import replace
from math import ceil
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import enqueue_all, job_kind
from authoring.models import AuditEntry, Item, Job, MachineScore, Project, Response, Run, User
from authoring.models.jobs import Queue
from authoring.models.runs import unfinished_samples
from authoring.models.scorings import Scoring
from authoring.permissions import Action
from authoring.services.bulk import chunks
from authoring.services.held_out import require_current_scale
from authoring.services.language_model.answers import job_answers
from authoring.services.language_model.endpoints import require_endpoint
from authoring.services.loaded import model_of
from authoring.services.locks import lock
from authoring.services.referrals import refer_flagged, refer_within_budget
from authoring.services.scores import add_machine_scores, lock_scales
from authoring.services.versions import Difference, require_seen
from scoring import InputError, training

CHUNK = 1000
DEFAULT_PERCENT = 15

# A class's worth takes a moment, and need not wait behind a training run.
_QUICK = 200
_DRIFT_SAMPLE = 1000

# A response's text, with its score, confidence and flags.
_Scored = tuple[str, float, float, list[Any]]


def scorings(item: Item) -> QuerySet[Scoring]:
    """Newest first."""
    return Scoring.objects.filter(run__item=item).order_by("-pk")


@transaction.atomic
def start_scoring(
    *, item: Item, actor: User, percent: int = DEFAULT_PERCENT, rescore: bool = False, seen: str = ""
) -> Scoring:
    """Score the responses that have no score, and send `percent` of the model's scores to people.

    With `rescore`, the scores that other runs gave are replaced too. Pressing the button twice starts one.
    """
    item = Item.objects.select_for_update(no_key=True).get(pk=item.pk)
    if (run := item.published_run) is None:
        raise InputError(f"'{item}' has no published model yet. An admin publishes one from its report.")
    require_current_scale(run, item)
    if last := scorings(item).first():
        difference = Difference("percent", "The review budget", f"{last.percent}%", f"{percent}%")
        require_seen(seen, last.percent, difference)
        if _active_jobs().filter(item=item).exists():
            if seen and (percent != last.percent or rescore > last.rescores):
                raise InputError("This item is being scored already. Try again once that has finished.")
            return last

    scoring = Scoring(run=run, percent=percent, rescores=rescore, created_by=actor)
    _queue([scoring], _due(scoring))
    return scoring


@transaction.atomic
def start_scoring_doubts(*, item: Item, actor: User, shown: int) -> None:
    """Ask the language model about the scores in doubt, if they are no more than the count `shown`."""
    item = Item.objects.select_for_update(no_key=True).get(pk=item.pk)
    model, run, last = require_endpoint(item.project_id).model, item.published_run, scorings(item).first()
    is_busy = _active_jobs().filter(item=item).exists()
    if is_busy or not (run and last and (count := calls_needed(run, model))):
        return
    if count > shown:
        raise InputError(
            f"{count:,} responses are in doubt now, which is more than your page showed. Reload it."
        )
    require_current_scale(run, item)
    scoring = Scoring(
        run=run, percent=last.percent, drift=last.drift, language_model=model, calls=count, created_by=actor
    )
    _queue([scoring], _due(scoring))


def calls_needed(run: Run, model: str) -> int:
    """The most that it takes to ask a language model about a run's scores in doubt."""
    return _doubted(run, model).values("text").distinct().count()


@transaction.atomic
def start_scoring_project(*, project: Project, actor: User) -> list[str]:
    """Score the rest of every published item, within its last review budget. Returns why any was refused."""
    lock(project.items.all())
    busy = _active_jobs().filter(project=project)
    due = _unscored().filter(item__project=project, machine_score=None)
    last = Scoring.objects.filter(run__item=OuterRef("item")).order_by("-pk").values("percent")[:1]
    runs = (
        Run.objects.filter(item__project=project, item__published_run=F("pk"), item__in=due.values("item"))
        .exclude(item__in=busy.values("item"))
        .annotate(percent=Coalesce(Subquery(last), DEFAULT_PERCENT, output_field=IntegerField()))
    )
    orders, refusals = [], []
    for run in runs.select_related("item__project").defer("scheme", "curve").order_by("item__name"):
        try:
            require_current_scale(run, run.item)
            orders.append(Scoring(run=run, percent=run.percent, created_by=actor))
        except InputError as error:
            refusals.append(str(error))
    _queue(orders, due.filter(item__in=[order.run.item_id for order in orders]))
    return refusals


def _queue(orders: list[Scoring], due: QuerySet[Response]) -> None:
    """Store new scorings with their jobs and their audit entries, in the same few queries for any number."""
    ids: dict[int, list[int]] = {scoring.run.item_id: [] for scoring in orders}
    for item_id, pk in due.order_by("pk").values_list("item", "pk"):
        ids[item_id].append(pk)
    for scoring in orders:
        scoring.chunks_left = ceil(len(ids[scoring.run.item_id]) / CHUNK)
    jobs, entries = [], []
    for scoring in Scoring.objects.bulk_create(orders):
        item, own, group = scoring.run.item, ids[scoring.run.item_id], uuid4()
        kind = (
            replace(score_chunk, queue=Queue.SHORT)
            if len(own) <= _QUICK and not scoring.calls
            else score_chunk
        )
        parts = [
            kind.job(**_job(scoring, group, first=chunk[0], last=chunk[-1])) for chunk in chunks(own, CHUNK)
        ]
        parts = parts or [conclude.job(**_job(scoring, group))]
        scoring.job = parts[0]
        jobs += parts
        action = "Rescored" if scoring.rescores else "Scored the rest"
        action = "Asked the language model" if scoring.calls else action
        detail = f"{item}, run {scoring.run_id}: {len(own):,} responses, {scoring.percent}% to people"
        entries.append(
            AuditEntry(created_by=scoring.created_by, project=item.project, action=action, detail=detail)
        )
    enqueue_all(jobs)
    Scoring.objects.bulk_update(orders, ["job"])
    AuditEntry.objects.bulk_create(entries)


@job_kind("score", title="Scoring", queue=Queue.LONG, action=Action.SCORE)
def score_chunk(claim: Claim) -> None:
    scoring = _scoring_of(claim)
    due = _due(scoring).filter(pk__range=(claim.arguments["first"], claim.arguments["last"]))
    texts = dict(due.values_list("pk", "text"))
    key = scoring.run.item_key
    answers = job_answers(scoring.run.item.project_id, {key: texts.items()}, max_calls=scoring.calls)
    model = training.ConsultedModel(model_of(scoring.run), answers)
    scores = model.score(key, list(texts.values()), progress=claim.progress)
    claim.result["shortfall"] = answers.shortfall if answers else ""
    rows = [
        MachineScore(
            response_id=pk,
            run=scoring.run,
            scoring=scoring,
            created_by_id=scoring.created_by_id,
            **msgspec.to_builtins(machine),
        )
        for pk, machine in zip(texts, scores, strict=True)
    ]
    # A class's worth is concluded here, since a second job would cost more than the scoring did.
    is_whole = scoring.chunks_left == 1 and not scoring.scored and len(rows) <= _QUICK
    drift = (
        _drift(scoring, [(texts[r.response_id], r.score, r.confidence, r.flags) for r in rows])
        if is_whole
        else []
    )
    with claim.finishing():
        lock_scales([scoring.run.item_id])
        # The lock lets exactly one chunk find that it is the last.
        tally = Scoring.objects.select_for_update(no_key=True).get(pk=scoring.pk)
        require_current_scale(scoring.run, Item.objects.get(pk=scoring.run.item_id))
        # A response may have been deleted, reworded or scored by a person meanwhile.
        current = dict(due.values_list("pk", "text"))
        rows = [row for row in rows if current.get(row.response_id) == texts[row.response_id]]
        add_machine_scores(rows)
        if is_whole:
            refer_within_budget(scoring.run.item, scoring.percent)
            tally.drift = drift
        else:
            refer_flagged(scoring.run.item, [row for row in rows if row.review or texts[row.response_id]])
        tally.scored += len(rows)
        tally.chunks_left -= 1
        tally.language_model = answers.model if answers else ""
        tally.save(update_fields=["scored", "chunks_left", "language_model", "drift"])
        if not (tally.chunks_left or is_whole):
            conclude.enqueue(**_job(scoring, claim.job.group))


@job_kind("refer", title="Scoring", queue=Queue.SHORT, action=Action.SCORE)
def conclude(claim: Claim) -> None:
    """Once every chunk is in: spend the review budget, and compare the responses with the model's own."""
    claim.progress(0, "Choosing the responses for people")
    scoring = _scoring_of(claim)
    findings = _drift(scoring, _sample(scoring.scores.all()))
    with claim.finishing():
        lock_scales([scoring.run.item_id])
        refer_within_budget(scoring.run.item, scoring.percent)
        Scoring.objects.filter(pk=scoring.pk).update(drift=findings)


def _drift(scoring: Scoring, scored: list[_Scored]) -> list[str]:
    from scoring.evaluation import Observation, drift_warnings

    if scoring.calls:  # The responses in doubt are no sample of the rest.
        return list(scoring.drift)
    learned, new = (
        [Observation(text, score, confidence, bool(flags)) for text, score, confidence, flags in rows]
        for rows in (_sample(scoring.run.predictions.all()), scored)
    )
    return list(drift_warnings(learned, new))


def _sample(rows: QuerySet[Any]) -> list[_Scored]:
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    spread = rows.filter(pk__in=ids[:: len(ids) // _DRIFT_SAMPLE + 1])
    return list(spread.values_list("response__text", "score", "confidence", "flags"))


def _active_jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind__in=(score_chunk.name, conclude.name), state__in=Job.ACTIVE)


def _unscored() -> QuerySet[Response]:
    # A person scores those of a blind sample.
    return Response.objects.filter(human_score=None).exclude(pk__in=unfinished_samples())


def _doubted(run: Run, model: str) -> QuerySet[Response]:
    """Those that the model has not answered for, and the unsure ones that were scored while it was off."""
    later = MachineScore.objects.filter(response=OuterRef("response"), pk__gt=OuterRef("pk"))
    unsure = (Q(confidence__lt=training.ASK_BELOW) | Q(consulted__isnull=False)) & ~Q(
        scoring__language_model=model
    )
    scores = MachineScore.objects.filter(~Exists(later), Q(consulted__outcome="unanswered") | unsure, run=run)
    return _unscored().filter(item=run.item_id, pk__in=scores.values("response"))


def _due(scoring: Scoring) -> QuerySet[Response]:
    if scoring.calls:
        return _doubted(scoring.run, scoring.language_model)
    unscored = _unscored().filter(item=scoring.run.item_id)
    if not scoring.rescores:
        return unscored.filter(machine_score=None)
    latest = MachineScore.objects.filter(response=OuterRef("pk")).order_by("-pk").values("run")[:1]
    return unscored.alias(by=Coalesce(Subquery(latest), 0, output_field=IntegerField())).exclude(
        by=scoring.run_id
    )


def _scoring_of(claim: Claim) -> Scoring:
    whole = Scoring.objects.select_related("run__item__project", "created_by").defer("run__scheme")
    return whole.get(pk=claim.arguments["scoring"])


def _job(scoring: Scoring, group: UUID, **arguments: int) -> dict[str, Any]:
    item = scoring.run.item
    return {
        "project": item.project,
        "item": item,
        "actor": scoring.created_by,
        "group": group,
        "arguments": {"scoring": scoring.pk, **arguments},
    }
