from typing import Annotated

from django.db.models import QuerySet
from ninja import Router, Schema, Status
from pydantic import Field

from authoring.api.access import Call, get_item, get_project, replies
from authoring.api.fields import Label, Score, Text
from authoring.forms.items import ItemForm
from authoring.forms.new_items import NewItemForm
from authoring.models import Item
from authoring.permissions import Action
from authoring.services.items import FIELDS, update_item
from authoring.services.new_items import create_item
from authoring.services.values import item_value
from authoring.services.versions import row_version
from scoring import InputError
from scoring.items import Kind

router = Router(tags=["Items"])


class ItemParts(Schema):
    name: Annotated[Label, Field(min_length=1, description="Unique in the project.", examples=["ice"])]
    unit: Annotated[Label, Field(description="The items of one unit learn from each other.")] = ""
    prompt: Annotated[Text, Field(examples=["Why does ice float?"])] = ""
    stimulus: Annotated[Text, Field(description="A passage. For a paraphrase item, the text to restate.")] = (
        ""
    )
    rubric: Annotated[Text, Field(examples=["Ice is less dense than water."])] = ""
    min_score: Score = 0
    max_score: Annotated[Score, Field(examples=[1])]
    step: Score = 1


class NewItem(ItemParts):
    kind: Kind = "short_answer"


class ChangedItem(ItemParts):
    version: Annotated[Text, Field(description="As it was read. With it, no change made since is lost.")] = ""


class StoredItem(Schema):
    id: int
    name: str
    kind: Kind
    unit: str
    prompt: str
    stimulus: str
    rubric: str
    min_score: float
    max_score: float
    step: float
    published_run_id: int | None = Field(description="The run whose model scores this item.")
    version: str = Field(description="Send it back with a change.")

    @staticmethod
    def resolve_version(item: Item) -> str:
        return row_version(item, *FIELDS)


@router.get("/items", response=replies(list[StoredItem]))
def list_items(request: Call) -> QuerySet[Item]:
    """The items of the token's project."""
    return get_project(request).items.order_by("pk")


@router.post("/items", response=replies(StoredItem, 201))
def add_item(request: Call, item: NewItem) -> Status[Item]:
    """Add an item. Takes the role of item developer or admin."""
    project = get_project(request, Action.EDIT_ITEMS)
    form = NewItemForm(item.model_dump(), instance=Item(project=project))
    _check(form)
    return Status(201, create_item(project=project, value=item_value(form.instance), actor=request.user))


@router.get("/items/{int:item_id}", response=replies(StoredItem))
def read_item(request: Call, item_id: int) -> Item:
    """One item."""
    return get_item(request, item_id)


@router.put("/items/{int:item_id}", response=replies(StoredItem))
def change_item(request: Call, item_id: int, item: ChangedItem) -> Item:
    """Replace an item's wording and scale. A new scale takes its published model out of use."""
    stored = get_item(request, item_id, Action.EDIT_ITEMS)
    _check(ItemForm(item.model_dump(), instance=stored))
    update_item(item=stored, actor=request.user, seen=item.version)
    return get_item(request, item_id)


def _check(form: ItemForm) -> None:
    if not form.is_valid():
        raise InputError(" ".join(f"{field}: {errors[0]}" for field, errors in form.errors.items()))
