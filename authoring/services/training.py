"""Training: from the button to a stored model with its held-out predictions."""

from collections.abc import Sequence

import msgspec
from django.db import Error, transaction
from django.db.models import Max
from django.utils import timezone

import scoring
from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import HumanScore, Item, Job, Prediction, Run, User
from authoring.models.jobs import Queue
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.blobs import store_blob
from authoring.services.edits import last_entry
from authoring.services.held_out import make_report, predictions_of
from authoring.services.language_model.answers import job_answers
from authoring.services.locks import lock
from authoring.services.values import edit_values, item_value, response_values


@transaction.atomic
def start_training(
    *, items: Sequence[Item], actor: User | None, recipe: str = "", calls: int = 0
) -> list[Run]:
    """Queue a job for each item, or for each unit, whose items learn from each other. Returns a run an item.

    An item that is being trained already keeps that run, so pressing Train twice starts one. A job may make
    so many `calls` to the language model.
    """
    from scoring.estimators import DEFAULT_RECIPE, recipe_named

    recipe = recipe_named(recipe or DEFAULT_RECIPE).name
    lock(Item.objects.filter(pk__in=[item.pk for item in items]))
    runs = {run.item_id: run for run in Run.objects.filter(item__in=items, job__state__in=Job.ACTIVE)}
    groups: dict[object, list[Item]] = {}
    for item in items:
        if item.pk not in runs:
            groups.setdefault((item.unit, item.kind) if item.unit else item.pk, []).append(item)
    for group in groups.values():
        project = group[0].project
        only = group[0] if len(group) == 1 else None
        job = train.enqueue(project=project, actor=actor, item=only, arguments={"calls": calls})
        for item in group:
            runs[item.pk] = Run.objects.create(item=item, job=job, recipe=recipe, created_by=actor)
        audit(actor=actor, project=project, action="Started training", detail=", ".join(map(str, group)))
    return [runs[item.pk] for item in items]


@job_kind("train", title="Training", queue=Queue.LONG, action=Action.TRAIN)
def train(claim: Claim) -> None:
    runs = list(claim.job.runs.select_related("item__project", "created_by").order_by("pk"))
    try:
        results = _learn(runs, claim) if runs else []
    except Exception as error:
        if len(runs) == 1 or isinstance(error, Error):
            raise
        # One item's fault must not fail the rest of its unit, so each goes on alone.
        with claim.finishing():
            for run in runs:
                job = train.enqueue(project=run.item.project, actor=run.created_by, item=run.item)
                Run.objects.filter(pk=run.pk).update(job=job)
        return
    with claim.finishing():
        for run, model, predictions in results:
            _store(run, model, predictions)


def _learn(runs: list[Run], claim: Claim) -> list[tuple[Run, bytes, list[Prediction]]]:
    claim.progress(0, "Reading the responses")

    read_at, last_score_id = timezone.now(), HumanScore.objects.aggregate(last=Max("pk"))["last"] or 0
    for run in runs:
        run.item.refresh_from_db()
        run.read_at, run.item_key, run.last_score_id = read_at, run.item.name, last_score_id
        run.last_edit_id = last_entry(run.item)
    responses = {run.pk: response_values(run.item) for run in runs}
    texts = {run.item_key: ((int(each.id), each.text) for each in responses[run.pk]) for run in runs}
    answers = job_answers(runs[0].item.project_id, texts, max_calls=claim.arguments.get("calls", 0))
    training = scoring.train(
        [item_value(run.item) for run in runs],
        [response for given in responses.values() for response in given],
        recipe=runs[0].recipe,
        edits={run.item_key: edit_values(run.item, through=run.last_edit_id) for run in runs},
        consultant=answers,
        progress=claim.progress,
    )
    claim.result["shortfall"] = answers.shortfall if answers else ""
    results = []
    for run in runs:
        trained = training.items[run.item_key]
        predictions = predictions_of(run, trained, responses[run.pk])
        report = make_report(run, predictions, training.notices + trained.notices)
        if trained.trial:
            effect = trained.trial.effect({str(row.response_id) for row in predictions if row.estimates})
            report = msgspec.structs.replace(report, language_model=effect)
        run.recipe = trained.model.recipe
        run.scored_count = sum(response.score is not None for response in responses[run.pk])
        run.qwk, run.report = report.qwk, msgspec.to_builtins(report)
        run.scheme = msgspec.to_builtins(trained.scheme)
        results.append((run, trained.model.to_bytes(), predictions))
    return results


def _store(run: Run, model: bytes, predictions: list[Prediction]) -> None:
    # The item, or a student's responses, may have been deleted meanwhile.
    if Run.objects.filter(pk=run.pk).exists():
        run.model, run.finished_at = store_blob(run.item.project, model), timezone.now()
        run.save()
        kept = set(run.item.responses.values_list("pk", flat=True))
        Prediction.objects.bulk_create([row for row in predictions if row.response_id in kept], 1000)
