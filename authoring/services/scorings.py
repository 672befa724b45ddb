"""Scoring an item's remaining responses with its published model, a chunk to a job."""

from dataclasses import replace
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from django.db.models import IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import Item, Job, MachineScore, Response, User
from authoring.models.jobs import Queue
from authoring.models.runs import unfinished_samples
from authoring.models.scorings import Scoring
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.held_out import require_current_scale
from authoring.services.loaded import model_of
from authoring.services.referrals import refer_flagged, refer_within_budget
from authoring.services.scores import add_machine_scores, lock_scales
from authoring.services.versions import Difference, require_seen
from scoring import InputError

CHUNK = 1000
DEFAULT_PERCENT = 15

# A class's worth takes a moment, and need not wait behind a training run.
_QUICK = 200
_DRIFT_SAMPLE = 1000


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
        if item.jobs.filter(kind__in=(score_chunk.name, conclude.name), state__in=Job.ACTIVE).exists():
            if seen and (percent != last.percent or rescore > last.rescores):
                raise InputError("This item is being scored already. Try again once that has finished.")
            return last

    scoring = Scoring(run=run, percent=percent, rescores=rescore, created_by=actor)
    ids = list(_due(scoring).order_by("pk").values_list("pk", flat=True))
    chunks = [ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK)]
    scoring.chunks_left = len(chunks)
    scoring.save()
    group = uuid4()
    kind = replace(score_chunk, queue=Queue.SHORT) if len(ids) <= _QUICK else score_chunk
    jobs = [kind.enqueue(**_job(scoring, group, first=chunk[0], last=chunk[-1])) for chunk in chunks]
    scoring.job = jobs[0] if jobs else conclude.enqueue(**_job(scoring, group))
    scoring.save()
    detail = f"{item}, run {run.pk}: {len(ids):,} responses, {percent}% to people"
    audit(
        actor=actor, project=item.project, action="Rescored" if rescore else "Scored the rest", detail=detail
    )
    return scoring


@job_kind("score", title="Scoring", queue=Queue.LONG, action=Action.SCORE)
def score_chunk(claim: Claim) -> None:
    scoring = _scoring_of(claim)
    due = _due(scoring).filter(pk__range=(claim.arguments["first"], claim.arguments["last"]))
    texts = dict(due.values_list("pk", "text"))
    scores = model_of(scoring.run).score(scoring.run.item_key, list(texts.values()), progress=claim.progress)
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
    with claim.finishing():
        lock_scales([scoring.run.item_id])
        # The lock lets exactly one chunk find that it is the last.
        tally = Scoring.objects.select_for_update(no_key=True).get(pk=scoring.pk)
        require_current_scale(scoring.run, Item.objects.get(pk=scoring.run.item_id))
        # A response may have been deleted, reworded or scored by a person meanwhile.
        current = dict(due.values_list("pk", "text"))
        rows = [row for row in rows if current.get(row.response_id) == texts[row.response_id]]
        add_machine_scores(rows)
        refer_flagged(scoring.run.item, [row for row in rows if row.review or texts[row.response_id]])
        tally.scored += len(rows)
        tally.chunks_left -= 1
        tally.save(update_fields=["scored", "chunks_left"])
        if not tally.chunks_left:
            conclude.enqueue(**_job(scoring, claim.job.group))


@job_kind("refer", title="Scoring", queue=Queue.SHORT, action=Action.SCORE)
def conclude(claim: Claim) -> None:
    """Once every chunk is in: spend the review budget, and compare the responses with the model's own."""
    from scoring.evaluation import Observation, drift_warnings

    def sample(rows: QuerySet[Any]) -> list[Observation]:
        ids = list(rows.order_by("pk").values_list("pk", flat=True))
        spread = rows.filter(pk__in=ids[:: len(ids) // _DRIFT_SAMPLE + 1])
        return [
            Observation(text, score, confidence, bool(flags))
            for text, score, confidence, flags in spread.values_list(
                "response__text", "score", "confidence", "flags"
            )
        ]

    claim.progress(0, "Choosing the responses for people")
    scoring = _scoring_of(claim)
    findings = drift_warnings(sample(scoring.run.predictions.all()), sample(scoring.scores.all()))
    with claim.finishing():
        lock_scales([scoring.run.item_id])
        refer_within_budget(scoring.run.item, scoring.percent)
        Scoring.objects.filter(pk=scoring.pk).update(drift=findings)


def _due(scoring: Scoring) -> QuerySet[Response]:
    unscored = Response.objects.filter(item=scoring.run.item_id, human_score=None)
    # A person scores those of a blind sample.
    unscored = unscored.exclude(pk__in=unfinished_samples())
    if not scoring.rescores:
        return unscored.filter(machine_score=None)
    latest = MachineScore.objects.filter(response=OuterRef("pk")).order_by("-pk").values("run")[:1]
    return unscored.alias(by=Coalesce(Subquery(latest), 0, output_field=IntegerField())).exclude(
        by=scoring.run_id
    )


def _scoring_of(claim: Claim) -> Scoring:
    return Scoring.objects.select_related("run__item").defer("run__scheme").get(pk=claim.arguments["scoring"])


def _job(scoring: Scoring, group: UUID, **arguments: int) -> dict[str, Any]:
    item = scoring.run.item
    return {
        "project": item.project,
        "item": item,
        "actor": scoring.created_by,
        "group": group,
        "arguments": {"scoring": scoring.pk, **arguments},
    }
