"""Draft key ideas, misconceptions and alternatives, which wait for a person's decision."""

from typing import TYPE_CHECKING

import msgspec
from django.db import transaction

import scoring
from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import Item, User
from authoring.models.jobs import Queue
from authoring.models.language_model import DraftedSuggestion
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.language_model.budget import spend_call
from authoring.services.language_model.endpoints import require_endpoint
from authoring.services.values import edit_values, item_value
from scoring import InputError, meaning

if TYPE_CHECKING:
    from scoring.patterns import Scheme


@transaction.atomic
def start_drafting(*, item: Item, actor: User) -> None:
    endpoint = require_endpoint(item.project_id)
    draft.enqueue(project=item.project, item=item, actor=actor, key=str(item.pk))
    audit(actor=actor, project=item.project, action="Asked for drafts", detail=f"{item}: {endpoint.model}")


@job_kind("draft", title="Drafting suggestions", queue=Queue.LONG, action=Action.EDIT_ITEMS)
def draft(claim: Claim) -> None:
    item = Item.objects.get(pk=claim.job.item_id or 0)
    endpoint, value = require_endpoint(item.project_id), item_value(item)
    # From the rubric and the edits alone, so that no student's words are in it.
    scheme = scoring.suggest(value, (), edit_values(item))
    try:
        if refusal := spend_call(item.project_id, endpoint):
            raise meaning.NoAnswer(refusal)
        drafts = meaning.draft_suggestions(endpoint, value, scheme)
    except meaning.NoAnswer as failure:
        raise InputError(f"{endpoint.model} gave no drafts, because {failure}.") from None
    with claim.finishing():
        DraftedSuggestion.objects.bulk_create(
            (DraftedSuggestion(item=item, model=endpoint.model, **msgspec.structs.asdict(d)) for d in drafts),
            ignore_conflicts=True,
        )


def open_drafts(item: Item, scheme: "Scheme") -> list[DraftedSuggestion]:
    """An accepted one is in the scheme, so undoing its edit brings it back here."""
    return [
        row
        for row in item.drafted_suggestions.filter(rejected=False).order_by("pk")
        if msgspec.convert(row, meaning.DraftSuggestion, from_attributes=True).is_open(scheme)
    ]


def reject_draft(*, item: Item, draft_id: int) -> None:
    item.drafted_suggestions.filter(pk=draft_id).update(rejected=True)
