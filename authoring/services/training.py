"""Training: from the button to a stored model with its held-out predictions."""

from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import HumanScore, Item, Job, Prediction, Run, User
from authoring.models.jobs import Queue
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.blobs import store_blob
from authoring.services.held_out import make_report, predictions_of
from authoring.services.values import edit_values, item_value, response_values
from scoring.errors import InputError


@transaction.atomic
def start_training(*, items: Sequence[Item], actor: User | None, recipe: str = "") -> list[Run]:
    """Queue a job for each item, or for each unit, whose items learn from each other. Returns a run an item.

    An item that is being trained already keeps that run, so pressing Train twice starts one.
    """
    from scoring.models.recipes import DEFAULT_RECIPE, RECIPES

    recipe = recipe or DEFAULT_RECIPE
    if recipe not in RECIPES:
        raise InputError(f"There is no recipe '{recipe}'. The recipes are {', '.join(RECIPES)}.")
    list(
        Item.objects.filter(pk__in=[item.pk for item in items]).order_by("pk").select_for_update(no_key=True)
    )
    runs = {run.item_id: run for run in Run.objects.filter(item__in=items, job__state__in=Job.ACTIVE)}
    groups: dict[object, list[Item]] = {}
    for item in items:
        if item.pk not in runs:
            groups.setdefault((item.unit, item.kind) if item.unit else item.pk, []).append(item)
    for group in groups.values():
        project = group[0].project
        job = train.enqueue(project=project, actor=actor, item=group[0] if len(group) == 1 else None)
        for item in group:
            runs[item.pk] = Run.objects.create(item=item, job=job, recipe=recipe, created_by=actor)
        audit(actor=actor, project=project, action="Started training", detail=", ".join(map(str, group)))
    return [runs[item.pk] for item in items]


@job_kind("train", title="Training", queue=Queue.LONG, action=Action.TRAIN)
def train(claim: Claim) -> None:
    from scoring import kinds

    claim.progress(0, "Reading the responses")
    read_at = timezone.now()
    runs = list(claim.job.runs.select_related("item__project").order_by("pk"))
    if not runs:
        return
    for run in runs:
        run.read_at, run.item_key = read_at, run.item.name
        run.last_edit_id = run.item.edits.aggregate(last=Max("pk"))["last"] or 0
        run.last_score_id = HumanScore.objects.aggregate(last=Max("pk"))["last"] or 0
    responses = {run.pk: response_values(run.item) for run in runs}
    training = kinds.train(
        [item_value(run.item) for run in runs],
        [response for given in responses.values() for response in given],
        recipe=runs[0].recipe,
        edits={run.item_key: edit_values(run.item, through=run.last_edit_id) for run in runs},
        progress=claim.progress,
    )

    predictions, models = [], {}
    for run in runs:
        trained = training.items[run.item_key]
        held_out = predictions_of(run, trained, responses[run.pk])
        report = make_report(run, held_out, training.notices)
        run.recipe = trained.model.recipe
        run.scored_count = sum(response.score is not None for response in responses[run.pk])
        run.qwk, run.report = report.qwk, msgspec.to_builtins(report)
        run.scheme = msgspec.to_builtins(trained.scheme)
        predictions.append(held_out)
        models[run.pk] = trained.model.to_bytes()

    with claim.finishing():
        for run, held_out in zip(runs, predictions, strict=True):
            # An item, or a student's responses, may have been deleted meanwhile.
            if Run.objects.filter(pk=run.pk).exists():
                run.model, run.finished_at = store_blob(run.item.project, models[run.pk]), timezone.now()
                run.save()
                kept = set(run.item.responses.values_list("pk", flat=True))
                Prediction.objects.bulk_create([row for row in held_out if row.response_id in kept], 1000)
