"""A model as one file, which `rubricate score` and another installation can load."""

import msgspec
from django.db import transaction
from django.utils import timezone

from authoring.models import Item, Project, Run, User
from authoring.services.audit import audit
from authoring.services.blobs import store_blob
from authoring.services.new_items import create_item, free_name
from authoring.services.values import item_value
from scoring import items

MODEL_SUFFIX = ".model"

_NOTICE = (
    "This model was loaded from a file, so nothing here has measured it. "
    "Check it against responses that your own raters have scored."
)


def import_model(*, project: Project, data: bytes, actor: User) -> list[Run]:
    """A finished, unpublished run for each of the model's items."""
    from scoring import load_model
    from scoring.evaluation import evaluate

    model = load_model(data)
    with transaction.atomic():
        blob, now = store_blob(project, data), timezone.now()
        runs = []
        for key in model.item_ids:
            item = _item_for(project, model.item(key), actor)
            made = {
                "recipe": model.recipe[:30],
                "item_key": key,
                "finished_at": now,
                "read_at": now,
                "scheme": msgspec.to_builtins(model.scheme(key)),
                "report": msgspec.to_builtins(evaluate(item.scale, [], [], notices=[_NOTICE])),
                "created_by": actor,
            }
            runs.append(
                item.runs.filter(model=blob).first() or Run.objects.create(item=item, model=blob, **made)
            )
        audit(actor=actor, project=project, action="Loaded a model", detail=", ".join(model.item_ids))
    return runs


def _item_for(project: Project, value: items.Item, actor: User) -> Item:
    """The project's own copy of the item. A namesake that asks something else must not get this model."""
    known = list(project.items.all())
    for item in known:
        same = msgspec.structs.replace(item_value(item), id=value.id, unit=value.unit, rubric=value.rubric)
        if same == value and (item.name == value.id or item.name.startswith(f"{value.id} (")):
            return item
    name = free_name(value.id, (item.name for item in known))
    return create_item(project=project, value=msgspec.structs.replace(value, id=name), actor=actor)
