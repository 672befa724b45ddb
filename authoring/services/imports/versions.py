"""The version of a preview, so that an import overwrites nothing that its preview did not show."""

from collections.abc import Sequence

from django.db.models import Max

from authoring.models import HumanScore, Import, User
from authoring.services.imports.comparison import Comparison, compare
from authoring.services.imports.drafts import chosen_table
from authoring.services.imports.items import PlannedItem, plan_items
from authoring.services.imports.plan import make_plan
from authoring.services.imports.running import last_action
from authoring.services.imports.values import choices_of
from authoring.services.versions import changed_since, version_of
from scoring.formats import Table


def stored_version(batch: Import) -> str:
    """Take it before planning. While it stands, the file need not be compared again."""
    return version_of(_stored(batch))


def effect_version(effect: Comparison | list[PlannedItem]) -> str:
    return version_of(_overwritten(effect))


def is_outdated(batch: Import, tables: Sequence[Table], actor: User, seen: str) -> bool:
    if not changed_since(seen, _stored(batch)):
        return False
    choices = choices_of(batch)
    table = chosen_table(tables, choices)
    if batch.kind == Import.Kind.ITEMS:
        return bool(changed_since(seen, _overwritten(plan_items(batch, table)[0])))
    return bool(changed_since(seen, _overwritten(compare(make_plan(batch, table, choices, actor), choices))))


def _stored(batch: Import) -> dict[str, object]:
    return {"stored": (last_action(batch), HumanScore.objects.aggregate(last=Max("pk"))["last"])}


def _overwritten(effect: Comparison | list[PlannedItem]) -> dict[str, object]:
    if isinstance(effect, Comparison):
        return {"effect": [(each.response.pk, each.field, each.before) for each in effect.changes]}
    values = [(each.value.id, getattr(each.existing, name)) for each in effect for name in each.changes]
    return {"effect": values}
