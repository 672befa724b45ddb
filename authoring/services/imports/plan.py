"""Which item each response of a file goes to. The preview shows this, and the import carries it out."""

from dataclasses import dataclass

from msgspec.structs import replace

from authoring.models import Import, Item, User
from authoring.permissions import ALLOWED, Action, role_of
from authoring.services.imports.students import id_clashes, name_clashes
from authoring.services.imports.values import Choices, Target
from authoring.services.new_items import free_name
from authoring.services.values import item_value
from scoring import InputError, items
from scoring.formats import (
    MAX_ITEMS,
    Columns,
    Entry,
    FileItem,
    Problem,
    Table,
    assign,
    file_items,
    guess_columns,
    match_items,
    name_key,
    number_repeats,
    read_entries,
)


@dataclass(frozen=True, slots=True)
class Route:
    """One of the file's items, and where its responses go."""

    found: FileItem
    target: Target
    item: items.Item
    """The item as it is, or as it would be made."""


@dataclass(frozen=True, slots=True)
class Plan:
    table: Table
    columns: Columns
    routes: list[Route]
    entries: list[Entry]
    """The sound responses to the chosen items, in file order, under their items' names."""
    problems: list[Problem]
    repeats: int
    may_create: bool
    obstacle: str = ""
    """Why nothing can be imported until the choices change."""


def make_plan(batch: Import, table: Table, choices: Choices, actor: User | None) -> Plan:
    columns = choices.columns or guess_columns(table)
    allowed = ALLOWED.get(role_of(actor, batch.project) or "", set()) if actor else set(Action)
    may_create = choices.may_create and Action.EDIT_ITEMS in allowed
    entries, problems = read_entries(table, columns)
    found = file_items(table, columns, entries)
    if len(found) > MAX_ITEMS:
        obstacle = f"This would make more than {MAX_ITEMS} items. Check which column names the item."
        return Plan(table, columns, [], [], [], 0, may_create, obstacle)
    routes = _routes(batch, found, choices, may_create=may_create)
    clashes = id_clashes(batch.project, table, columns) | name_clashes(table, columns, entries)
    chosen: list[Entry] = []
    for route in routes:
        if route.target != "skip":
            for entry in route.found.entries:
                assign(entry, route.item, table, columns)
                entry.problem = entry.problem or clashes.get(entry.row)
            chosen += route.found.entries
    chosen.sort(key=lambda entry: entry.row)
    repeats = number_repeats(chosen)
    problems += [entry.problem for entry in chosen if entry.problem]
    problems.sort(key=lambda problem: problem.row)
    sound = [entry for entry in chosen if not entry.problem]
    return Plan(
        table, columns, routes, sound, problems, repeats, may_create, _obstacle(columns, routes, sound)
    )


def _obstacle(columns: Columns, routes: list[Route], entries: list[Entry]) -> str:
    if not columns.questions:
        return "Say which column holds the responses."
    if routes and all(route.target == "skip" for route in routes):
        return "Choose which of the file’s questions to import."
    return "" if entries else "There is no response that can be imported."


def _routes(batch: Import, found: list[FileItem], choices: Choices, *, may_create: bool) -> list[Route]:
    known = {item.pk: item_value(item) for item in Item.objects.filter(project=batch.project)}
    ids = {item.id: pk for pk, item in known.items()}
    matches = {name: ids[item.id] for name, item in match_items(found, known.values()).items()}
    taken = set(map(name_key, ids))
    routes = []
    for each in found:
        name = each.item.id
        target = choices.targets.get(name) or _guess(batch, matches.get(name), alone=len(found) == 1)
        if isinstance(target, int) and target in known:
            routes.append(Route(each, target, known[target]))
        elif target == "new" and may_create:
            routes.append(Route(each, target, _new_item(each.item, choices.maxima.get(name), taken)))
        else:
            routes.append(Route(each, "skip", each.item))
    return routes


def _guess(batch: Import, match: int | None, *, alone: bool) -> Target:
    """An upload from an item's own page brings that item's rows, and no others."""
    if batch.item_id is None:
        return match or "new"
    return batch.item_id if match == batch.item_id or (alone and match is None) else "skip"


def _new_item(item: items.Item, maximum: float | None, taken: set[str]) -> items.Item:
    name = free_name(item.id, taken) if name_key(item.id) in taken else item.id
    taken.add(name_key(name))
    if maximum is None:
        return replace(item, id=name)
    try:
        scale = items.Scale(item.scale.minimum, maximum, min(item.scale.step, maximum % 1 or 1))
    except InputError:
        scale = item.scale
    return replace(item, id=name, scale=scale)
