"""Many items at once, from a table."""

from dataclasses import dataclass
from typing import Any

from authoring.models import Import, Item
from authoring.models.imports import ImportChange
from authoring.services.imports.values import Outcome
from authoring.services.new_items import create_item, item_fields
from scoring import InputError, items
from scoring.formats import MAX_ITEMS, Problem, Table, item_rows, name_key, quoted

_FIXED_ONCE_USED = {"kind", "min_score", "max_score", "step"}


@dataclass(frozen=True, slots=True)
class PlannedItem:
    value: items.Item
    existing: Item | None
    changes: dict[str, Any]
    """The fields of the existing item that get new values."""


def plan_items(batch: Import, table: Table) -> tuple[list[PlannedItem], list[Problem]]:
    if len(table.rows) > MAX_ITEMS:
        raise InputError(f"{table.name} has more than {MAX_ITEMS} items. Split it into smaller files.")
    rows, problems = item_rows(table)
    known = {name_key(item.name): item for item in Item.objects.filter(project=batch.project)}
    planned = []
    for row, value in rows.items():
        existing = known.get(name_key(value.id))
        changes = {
            field: new
            for field, new in item_fields(value).items()
            if existing
            and field != "name"
            and table.find(field) is not None
            and getattr(existing, field) != new
        }
        if existing and changes_meaning(existing, set(changes)):
            message = (
                f"{quoted(existing.name)} has scores on its present scale. Change it on the item's page."
            )
            problems.append(table.problem(row, table.find("max_score"), message))
        else:
            planned.append(PlannedItem(value, existing, changes))
    return planned, sorted(problems, key=lambda problem: problem.row)


def changes_meaning(item: Item, fields: set[str]) -> bool:
    """Whether changing these fields would change what scores already given mean."""
    scored = item.responses.filter(human_scores__isnull=False)
    return bool(fields & _FIXED_ONCE_USED) and (item.runs.exists() or scored.exists())


def write_items(batch: Import, planned: list[PlannedItem], problems: list[Problem]) -> Outcome:
    """Call this inside the import's transaction."""
    outcome = Outcome(problem_rows=[problem.row for problem in problems])
    for each in planned:
        item = each.existing or create_item(project=batch.project, value=each.value, actor=batch.created_by)
        outcome.items.append(item.pk)
        if each.existing is None:
            outcome.new_items.append(item.pk)
        for field, value in each.changes.items():
            ImportChange.objects.create(
                batch=batch, item=item, field=field, before=getattr(item, field), after=value
            )
            setattr(item, field, value)
        if each.changes:
            item.save(update_fields=[*each.changes, "updated_at"])
    outcome.added = len(outcome.new_items)
    outcome.updated = sum(bool(each.changes) for each in planned)
    outcome.unchanged = len(planned) - outcome.added - outcome.updated
    return outcome
