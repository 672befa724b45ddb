"""The version of a preview, so that an import overwrites nothing that its preview did not show."""

from collections.abc import Sequence

from django.db.models import Max

from authoring.models import HumanScore, Import, User
from authoring.services.imports.comparison import ImportComparison, compare
from authoring.services.imports.drafts import chosen_table
from authoring.services.imports.items import PlannedItem, plan_items
from authoring.services.imports.plan import Plan, make_plan
from authoring.services.imports.running import last_action
from authoring.services.imports.values import choices_of
from authoring.services.versions import version_of
from scoring.formats import Table


def stored_version(batch: Import) -> str:
    """Take it before planning. While it stands, the file need not be compared again."""
    return version_of({"stored": (last_action(batch), HumanScore.objects.aggregate(last=Max("pk"))["last"])})


def responses_version(plan: Plan, comparison: ImportComparison) -> str:
    targets = [(route.target, route.question and route.question.pk) for route in plan.routes]
    overwritten = [(each.response.pk, each.field, each.before) for each in comparison.changes]
    return version_of({"effect": (targets, overwritten)})


def items_version(planned: list[PlannedItem]) -> str:
    overwritten = [(each.value.id, getattr(each.existing, name)) for each in planned for name in each.changes]
    return version_of({"effect": overwritten})


def is_outdated(batch: Import, tables: Sequence[Table], actor: User, seen: str) -> bool:
    """`seen` is the stored version, a space, and the responses' or the items'."""
    if not seen or stored_version(batch) in seen.split():
        return False
    choices = choices_of(batch)
    table = chosen_table(tables, choices)
    if batch.kind == Import.Kind.ITEMS:
        return items_version(plan_items(batch, table)[0]) not in seen.split()
    plan = make_plan(batch, table, choices, actor)
    return responses_version(plan, compare(plan, choices)) not in seen.split()
