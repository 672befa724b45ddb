"""Asking about the responses in doubt among those that a teacher is grading."""

from django.db import transaction

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import Item, Job, Response, User
from authoring.models.jobs import Queue
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.classrooms import PileReading, read_in_full
from authoring.services.language_model.answers import job_answers
from authoring.services.language_model.endpoints import require_endpoint


@transaction.atomic
def start_asking(*, item: Item, reading: PileReading, calls: int, actor: User) -> None:
    endpoint, ids = require_endpoint(item.project_id), list(map(int, reading.responses))
    arguments = {"responses": ids, "calls": calls}
    ask.enqueue(project=item.project, item=item, actor=actor, arguments=arguments, key=_key(reading))
    detail = f"{item}: at most {calls:,} calls to {endpoint.model}"
    audit(actor=actor, project=item.project, action="Asked the language model", detail=detail)


def last_asking(item: Item, reading: PileReading) -> Job | None:
    return item.jobs.filter(key=f"{ask.name}:{_key(reading)}").order_by("pk").last()


@job_kind("ask", title="Asking the language model", queue=Queue.LONG, action=Action.GRADE)
def ask(claim: Claim) -> None:
    item = Item.objects.get(pk=claim.job.item_id or 0)
    claim.progress(0, "Reading the responses")
    if reading := read_in_full(item, Response.objects.filter(pk__in=claim.arguments["responses"])):
        texts = {item.name: [(row.pk, row.text) for row in reading.responses.values()]}
        if store := job_answers(item.project_id, texts, max_calls=claim.arguments["calls"]):
            reading.classroom.consulting(store, reading.scores, claim.progress)
            claim.result["shortfall"] = store.shortfall


def _key(reading: PileReading) -> str:
    return min(reading.responses, key=int)
