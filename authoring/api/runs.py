from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from django.http import FileResponse
from ninja import Router, Schema, Status
from pydantic import Field

from authoring.api.access import Call, a_file, fetch, get_item, get_run, replies
from authoring.api.fields import Label, Text
from authoring.jobs.status import cancel, status_of
from authoring.models import Job, Run
from authoring.permissions import Action
from authoring.services.publishing import publish
from authoring.services.samples import standing_report
from authoring.services.scorings import start_scoring
from authoring.services.training import start_training
from authoring.views.downloads import download_model

router = Router(tags=["Runs"])


class JobState(Schema):
    id: int
    state: Job.State
    percent: int
    error: str
    no_worker: bool = Field(description="Whether it waits because no worker is alive.")


def _job_state(job: Job) -> JobState:
    status = status_of(job)
    return JobState(
        id=job.pk, state=status.state, percent=status.percent, error=status.error, no_worker=status.no_worker
    )


class RunState(Schema):
    id: int
    item_id: int
    recipe: str
    finished: bool = Field(description="Whether its training is done.")
    published: bool
    job: JobState | None
    scored_count: int
    qwk: float | None = Field(description="Cross-validated. Null where it is undefined.")

    @staticmethod
    def resolve_finished(run: Run) -> bool:
        return run.finished_at is not None

    @staticmethod
    def resolve_published(run: Run) -> bool:
        return run.item.published_run_id == run.pk

    @staticmethod
    def resolve_job(run: Run) -> JobState | None:
        return _job_state(run.job) if run.job else None


class RunReport(RunState):
    report: dict[str, Any] | None = Field(description="As an item's entry in `report.json`.")

    @staticmethod
    def resolve_report(run: Run) -> Any:
        return run.report and msgspec.to_builtins(standing_report(run))


class NewRun(Schema):
    recipe: Annotated[Label, Field(description="`full` (the default), `patterns`, `paper` or `deep`.")] = ""


class Publication(Schema):
    reason: Annotated[Text, Field(description="Needed unless the report's verdict is `ready`.")] = ""


class NewScoring(Schema):
    review_percent: int = Field(15, ge=0, le=100, description="The share to send to people for review.")


@router.get("/items/{int:item_id}/runs", response=replies(list[RunState]))
def list_runs(request: Call, item_id: int) -> QuerySet[Run]:
    """An item's latest hundred runs, newest first."""
    return (
        get_item(request, item_id).runs.select_related("job").defer("scheme", "report").order_by("-pk")[:100]
    )


@router.post("/items/{int:item_id}/runs", response=replies(RunState, 202))
def train(request: Call, item_id: int, body: NewRun) -> Status[Run]:
    """Start training. If the item is being trained already, this is that run."""
    item = get_item(request, item_id, Action.TRAIN)
    return Status(202, start_training(items=[item], actor=request.user, recipe=body.recipe)[0])


@router.get("/runs/{int:run_id}", response=replies(RunReport))
def read_run(request: Call, run_id: int) -> Run:
    """A run's progress and, once it is finished, its report."""
    return get_run(request, run_id)


@router.post("/runs/{int:run_id}/publish", response=replies(RunState))
def publish_run(request: Call, run_id: int, body: Publication) -> Run:
    """Make this run's model the one that scores its item. Takes the role of admin."""
    publish(run=get_run(request, run_id, Action.PUBLISH), actor=request.user, reason=body.reason)
    return get_run(request, run_id)


@router.get(
    "/runs/{int:run_id}/model", response=replies(None), openapi_extra=a_file("application/octet-stream")
)
def read_model(request: Call, run_id: int) -> FileResponse:
    """The model as one file, for `rubricate score` or another installation."""
    return download_model(request, get_run(request, run_id, Action.EXPORT))


@router.post("/items/{int:item_id}/scorings", response=replies(JobState, 202))
def score_stored_responses(request: Call, item_id: int, body: NewScoring) -> Status[JobState]:
    """Have the published model score the item's unscored responses, in the background."""
    item = get_item(request, item_id, Action.SCORE)
    scoring = start_scoring(item=item, actor=request.user, percent=body.review_percent)
    return Status(202, _job_state(Job.objects.get(pk=scoring.job_id or 0)))


@router.get("/jobs/{int:job_id}", response=replies(JobState))
def read_job(request: Call, job_id: int) -> JobState:
    """A job's progress."""
    return _job_state(fetch(request, Job.objects.all(), job_id, Action.VIEW))


@router.post("/jobs/{int:job_id}/cancel", response=replies(JobState))
def cancel_job(request: Call, job_id: int) -> JobState:
    """Stop a job. Takes the role that starting it takes."""
    action = Action(fetch(request, Job.objects.all(), job_id, Action.VIEW).action)
    job = fetch(request, Job.objects.all(), job_id, action)
    cancel(job)
    return _job_state(job)
