"""Making an item, from whatever it was read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction

from authoring.models import Item, Picture, Project, User
from authoring.services.audit import audit
from authoring.services.blobs import store_blob
from scoring import InputError, formats, items
from scoring.formats import MAX_NAME_CHARACTERS, name_key, one_line, quoted


def item_fields(value: items.Item) -> dict[str, Any]:
    """The inverse of `values.item_value`."""
    return {
        "name": one_line(value.id, MAX_NAME_CHARACTERS),
        "unit": one_line(value.unit, MAX_NAME_CHARACTERS),
        "kind": value.kind,
        "min_score": value.scale.minimum,
        "max_score": value.scale.maximum,
        "step": value.scale.step,
        "prompt": value.prompt,
        "stimulus": value.stimulus,
        "rubric": value.rubric,
    }


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name, or else the first of 'name (2)', 'name (3)' that is not taken."""
    keys = set(map(name_key, taken))
    free, copy = name, 1
    while name_key(free) in keys:
        copy += 1
        free = f"{name[: MAX_NAME_CHARACTERS - 10]} ({copy})"
    return free


@contextmanager
def unique_name(name: str) -> Iterator[None]:
    """Around the saving of an item. Only the database can tell that two people chose one name at once."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise InputError(f"This project already has an item named {quoted(name)}.") from error


@transaction.atomic
def create_item(
    *, project: Project, value: items.Item, actor: User | None, shown: Iterable[formats.Picture] = ()
) -> Item:
    fields = item_fields(value)
    if not fields["name"] or any("\0" in str(text) for text in fields.values()):
        raise InputError("An item needs a name, and its text cannot hold the character NUL.")
    with unique_name(value.id):
        item = Item.objects.create(project=project, created_by=actor, **fields)
    for picture in shown:
        Picture.objects.create(item=item, blob=store_blob(project, picture.data), media_type="image/png")
    audit(actor=actor, project=project, action="Added an item", detail=item.name)
    return item
