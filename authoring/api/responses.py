from typing import Annotated, Any, Literal

from ninja import Query, Router, Schema, Status
from pydantic import Field

from authoring.api.access import Call, fetch, get_item, may, replies
from authoring.api.fields import MAX_BATCH, Label, Score, Text
from authoring.api.imports import ImportState
from authoring.api.scores import Scored, scored
from authoring.models import HumanScore, Import, MachineScore, Response
from authoring.permissions import Action, may_act_as_admin
from authoring.services.exports.results import Results
from authoring.services.imports.running import import_table
from authoring.services.imports.values import Choices
from scoring import InputError
from scoring.formats import Columns, QuestionColumns, Table, to_cell

router = Router(tags=["Responses"])

_HEADER = ["id", "student", "response", "score", "score2"]


class NewResponse(Schema):
    key: Annotated[
        Label, Field(description="Your id for it. Sending a key again updates.", examples=["r1"])
    ] = ""
    student: Label = ""
    text: Annotated[Text, Field(examples=["It is less dense than the water."])]
    score: Annotated[Score | None, Field(description="A person's score.")] = None
    score2: Annotated[Score | None, Field(description="A second rater's score.")] = None
    groups: dict[Label, Label] = Field({}, max_length=20, description="Subgroups, for fairness figures only.")


class NewResponses(Schema):
    responses: list[NewResponse] = Field(min_length=1, max_length=MAX_BATCH)


class StoredResponse(Schema):
    id: int
    item_id: int
    key: str
    student: str = Field(description="Empty for a reviewer, as are `key` and `groups`.")
    text: str
    groups: dict[str, str]
    human_score: float | None
    second_score: float | None
    machine_score: float | None
    final_score: float | None = Field(description="The score that counts: a person's, or else the model's.")
    score_source: Literal["person", "model", ""]
    confidence: float | None
    ideas: str = Field(description="The labels of the key ideas stated, joined by `; `.")
    contradicted: str = Field(description="Those that it denies.")
    feedback: str


class ResponsePage(Schema):
    responses: list[StoredResponse]
    next_after: int | None = Field(description="Send this as `after` for the next page. Null on the last.")


class ExplainedResponse(StoredResponse):
    evidence: Scored | None = Field(description="From the model that scored it, if that is still kept.")


def _stored(call: Call, responses: list[Response]) -> list[dict[str, Any]]:
    results = Results().of([response.pk for response in responses])
    nobody = {} if may(call, Action.IDENTIFY) else {"key": "", "student": "", "groups": {}}
    return [
        vars(response)
        | results[response.pk]._asdict()
        | {"student": response.student.key if response.student else ""}
        | nobody
        for response in responses
        if response.pk in results
    ]


@router.get("/items/{int:item_id}/responses", response=replies(ResponsePage))
def list_responses(
    request: Call,
    item_id: int,
    after: Annotated[int, Query(0, ge=0, description="Only responses with a greater id.")] = 0,
    limit: Annotated[int, Query(100, ge=1, le=MAX_BATCH)] = 100,
) -> dict[str, Any]:
    """An item's responses with their scores, oldest first."""
    rows = get_item(request, item_id).readable_responses.filter(pk__gt=after).select_related("student")
    page = list(rows.order_by("pk")[: limit + 1])
    return {
        "responses": _stored(request, page[:limit]),
        "next_after": page[limit - 1].pk if len(page) > limit else None,
    }


@router.post("/items/{int:item_id}/responses", response=replies(ImportState, 201))
def add_responses(request: Call, item_id: int, body: NewResponses) -> Status[Import]:
    """Store responses as one import: all or none, and sending the same ones again adds nothing."""
    item = get_item(request, item_id, Action.IMPORT)
    groups = sorted({name for each in body.responses for name in each.groups})
    if len(groups) > 20:
        raise InputError("The responses may have at most 20 kinds of subgroup between them.")
    rows = [
        [
            to_cell(value)
            for value in (
                each.key,
                each.student,
                each.text,
                each.score,
                each.score2,
                *map(each.groups.get, groups),
            )
        ]
        for each in body.responses
    ]
    table = Table("Sent by a program", [*_HEADER, *groups], rows, list(range(1, len(rows) + 1)))
    columns = Columns(
        layout="long",
        questions=(QuestionColumns(name=item.name, response=2, score=3, score2=4),),
        id=0,
        student=1,
        groups=tuple(range(len(_HEADER), len(table.header))),
    )
    choices = Choices(
        columns=columns,
        targets={item.name: item.pk},
        other_text="replace_by_id",
        may_create=may(request, Action.EDIT_ITEMS),
        as_admin=may_act_as_admin(request),
        match_names="all",
    )
    batch = import_table(
        project=item.project,
        table=table,
        actor=request.user,
        item=item,
        choices=choices,
        source=HumanScore.Source.API,
    )
    return Status(201, batch)


@router.get("/responses/{int:response_id}", response=replies(ExplainedResponse))
def read_response(request: Call, response_id: int) -> dict[str, Any]:
    """One response, with the evidence for its machine score."""
    response = fetch(
        request, Response.objects.select_related("student"), response_id, Action.VIEW, via="item__project"
    )
    given = MachineScore.objects.filter(response=response).select_related("run").order_by("pk").last()
    evidence = scored(given.run, [response.text])[0] if given and given.run.model_id else None
    return _stored(request, [response])[0] | {"evidence": evidence}
