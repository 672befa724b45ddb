"""Making and undoing edits. Each is checked against the history as it stands when it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Max

from authoring.models import Edit, Item, User
from authoring.services.locks import lock
from authoring.services.set_aside import has_test_set
from authoring.services.values import live_edits
from scoring import InputError, patterns
from scoring.workbench import builds_on, edit_clash

if TYPE_CHECKING:
    from scoring.workbench import Workbench

MAX_EDITS = 5_000
_ATTEMPTS = 10


class ClashError(InputError):
    """Someone has changed the same thing since. Saving again with `known=last` replaces their change."""

    def __init__(self, message: str, last: int) -> None:
        super().__init__(message)
        self.last = last


@dataclass(frozen=True)
class Log:
    """The edits that stood once entry `last` was written."""

    last: int
    rows: list[Edit]
    edits: tuple[patterns.Edit, ...]

    def differences(self, other: "Log") -> list[tuple[Edit, patterns.Edit]]:
        """The edits that stand in only one of the two."""
        mine, theirs = (dict(zip(x.rows, x.edits, strict=True)) for x in (self, other))
        both = mine | theirs
        return [(row, both[row]) for row in sorted(mine.keys() ^ theirs.keys(), key=lambda row: row.pk)]


def last_entry(item: Item) -> int:
    last: int = item.edits.aggregate(last=Max("pk", default=0))["last"]
    return last


def log_of(item: Item, through: int | None = None) -> Log:
    last = last_entry(item) if through is None else through
    rows = live_edits(item, through=last)
    return Log(last, rows, patterns.edits_from_data(row.data for row in rows))


def prepared(
    workbench: "Workbench", log: Log, edits: Sequence[patterns.Edit]
) -> list[tuple[patterns.Edit, str]]:
    """The edits to store, each with its description. Raises InputError with the reason for a refusal."""
    from scoring.patterns import prepare_edit
    from scoring.workbench import describe_edit

    _check_room(log, edits)
    done: list[tuple[patterns.Edit, str]] = []
    for edit in edits:
        scheme = workbench.scheme((*log.edits, *(each for each, _ in done)))
        ready = prepare_edit(edit, scheme, workbench.item.scale)
        done.append((ready, describe_edit(ready, scheme)))
    return done


def save_edits(
    *,
    item: Item,
    workbench: "Workbench",
    edits: Sequence[patterns.Edit],
    actor: User,
    seen: int,
    known: int = 0,
) -> Edit | None:
    """Store one action, and return its entry, or None if it changes nothing.

    `seen` is the last entry that its author's page showed, and `known` the last that she was told of since.
    """
    for _ in range(_ATTEMPTS):
        log = log_of(item)
        if _added_ideas(edits) & _added_ideas(log.edits):
            return None  # The same form, sent again.
        _check_redrawn(item, edits, log, seen)
        described = prepared(workbench, log, edits)
        after = workbench.version((*log.edits, *(edit for edit, _ in described)))
        if after.scheme == workbench.scheme(log.edits):
            return None
        _check_clashes(item, [edit for edit, _ in described], log, max(seen, known))
        after.try_regexes()
        with transaction.atomic():
            lock(Item.objects.filter(pk=item.pk))
            if last_entry(item) == log.last:
                return store_action(item, described, actor)
    raise InputError("Others are changing this scheme very quickly. Nothing was saved, so try again.")


def store_edits(item: Item, scheme: patterns.Scheme, edits: Sequence[patterns.Edit], actor: User) -> Edit:
    """One action whose edits do not rest on each other, made without a workbench. Lock the item first."""
    from scoring.workbench import describe_edit

    _check_room(log_of(item), edits)
    ready = [patterns.prepare_edit(edit, scheme, item.scale) for edit in edits]
    return store_action(item, [(edit, describe_edit(edit, scheme)) for edit in ready], actor)


def _check_room(log: Log, edits: Sequence[patterns.Edit]) -> None:
    if len(log.edits) + len(edits) > MAX_EDITS:
        raise InputError(
            f"An item may have at most {MAX_EDITS:,} edits. Undo some that are no longer needed."
        )


def store_action(item: Item, described: Sequence[tuple[patterns.Edit, str]], actor: User) -> Edit:
    summary = ". ".join(dict.fromkeys(text for _, text in described))
    rows = [Edit(data=patterns.edit_to_data(edit), response_id=_quoted(edit)) for edit, _ in described]
    return _store(item, rows, summary, actor)


def _quoted(edit: patterns.Edit) -> int | None:
    return int(edit.mark.response) if isinstance(edit, patterns.AddMark) and edit.mark.response else None


def _store(item: Item, rows: list[Edit], summary: str, actor: User) -> Edit:
    """Write one action's rows. The first is its entry in the history."""
    blind = has_test_set(item)
    for row in rows:
        row.item, row.summary, row.created_by, row.blind = item, summary, actor, blind
        row.part_of = None if row is rows[0] else rows[0]
        row.save()
    return rows[0]


@transaction.atomic
def undo(*, item: Item, workbench: "Workbench", entry: Edit, actor: User, seen: int) -> Edit:
    """Add an entry that undoes another, unless a later edit rests on it. Undoing an undo brings it back."""
    lock(Item.objects.filter(pk=item.pk))
    if item.edits.filter(undoes=entry).exists():
        raise InputError("That has already been undone.")
    parts = [entry, *entry.parts.all()]
    originals = [_original(part) for part in parts]
    log = log_of(item)
    undone = patterns.edits_from_data(row.data for row in originals)
    _check_clashes(item, undone, log, seen)
    for original, edit in zip(originals, undone, strict=True):
        for row, later in zip(log.rows, log.edits, strict=True):
            if row.pk > original.pk and builds_on(later, edit):
                raise InputError(
                    f"A later edit changed the graph that this one affects. Undo it first: {row.summary}."
                )
    verb = "Undid" if originals[0] in log.rows else "Restored"
    stored = _store(item, [Edit(undoes=part) for part in parts], f"{verb}: {originals[0].summary}", actor)
    before = lapsed(workbench, log)
    for row, reason in lapsed(workbench, log_of(item)).items():
        if row in originals:
            raise InputError(f"That edit cannot be brought back. {reason}")
        if row not in before:
            raise InputError(f"Another edit depends on this one. Undo it first: {row.summary}.")
    return stored


def lapsed(workbench: "Workbench", log: Log) -> dict[Edit, str]:
    """The edits that stand but no longer apply, each with the reason."""
    return {log.rows[at]: reason for at, reason in workbench.lapsed(log.edits).items()}


def _original(entry: Edit) -> Edit:
    while entry.undoes:
        entry = entry.undoes
    return entry


def _added_ideas(edits: Sequence[patterns.Edit]) -> set[str]:
    return {edit.idea for edit in edits if isinstance(edit, patterns.AddIdea)}


def _since(item: Item, log: Log, seen: int) -> list[tuple[Edit, patterns.Edit]]:
    return log.differences(log_of(item, seen)) if seen < log.last else []


def _check_redrawn(item: Item, edits: Sequence[patterns.Edit], log: Log, seen: int) -> None:
    if any(builds_on(mine, theirs) for _, theirs in _since(item, log, seen) for mine in edits):
        raise InputError(
            "This graph was redrawn while you were editing it. Reload the page to see the new one."
        )


def _check_clashes(item: Item, edits: Sequence[patterns.Edit], log: Log, seen: int) -> None:
    """Names every unseen change, since saving again goes ahead over them all."""
    changes: dict[str, None] = {}
    for row, theirs in _since(item, log, seen):
        if any(edit_clash(mine, theirs) for mine in edits):
            who = f"{row.created_by or 'someone'} made" if row in log.rows else "someone undid"
            changes[f"{who} this change: {row.summary}"] = None
    if changes:
        raise ClashError(f"Since your page was drawn, {'; and '.join(changes)}.", log.last)
