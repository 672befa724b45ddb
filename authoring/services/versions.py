"""Every write carries the version that its page showed, so that nobody's change is lost unseen.

A version holds a fingerprint of each value, and travels in the field `seen`. A service compares it with
what is stored while it holds the row's lock. No view need catch the `Conflict`: the middleware shows both
sides, and offers to send what was typed again. A write with no version is taken as it is.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, TextField
from django.http import Http404
from django.utils.text import capfirst

_FINGERPRINT_BYTES = 6


@dataclass(frozen=True, slots=True)
class Difference:
    """One value that was changed since the page showed it, with both sides as a person reads them."""

    name: str
    label: str
    theirs: str
    yours: str
    is_prose: bool = False
    """Whether it is the free text of the form's field `name`, which she may want to merge by hand."""


class Conflict(Exception):
    """Somebody else changed what a write changes. Sending it again with `version` overrules them."""

    def __init__(self, differences: Sequence[Difference], version: str) -> None:
        labels = ", ".join(difference.label for difference in differences)
        super().__init__(f"Changed by somebody else since it was read: {labels}.")
        self.differences, self.version = differences, version


def version_of(values: Mapping[str, object]) -> str:
    return " ".join(f"{name}:{_fingerprint(value)}" for name, value in values.items())


def row_version(row: Model, *fields: str) -> str:
    return version_of({name: row.serializable_value(name) for name in fields})


def changed_since(seen: str, values: Mapping[str, object]) -> set[str]:
    """The names of the values that are not as the version saw them."""
    before = _fingerprints(seen)
    return {name for name, value in values.items() if name in before and before[name] != _fingerprint(value)}


def conflict(seen: str, stored: Mapping[str, object], differences: Sequence[Difference]) -> Conflict:
    """A `Conflict` whose version overrules only these differences, so that other changes are kept."""
    now = _fingerprints(seen) | {each.name: _fingerprint(stored[each.name]) for each in differences}
    return Conflict(differences, " ".join(f"{name}:{mark}" for name, mark in now.items()))


def require_seen(seen: str, stored: object, difference: Difference) -> None:
    """Raise a `Conflict` if the one value that a write replaces has changed since it was `seen`."""
    if changed_since(seen, {difference.name: stored}) and difference.theirs != difference.yours:
        raise conflict(seen, {difference.name: stored}, [difference])


def take_changes(row: Model, typed: Mapping[str, Any], seen: str) -> list[str]:
    """Lock and reload a row, then set the fields that she changed, and name them for `save(update_fields=)`.

    A field that only somebody else changed keeps that change. One that both changed is a `Conflict`.
    """
    model = type(row)
    try:
        row.refresh_from_db(from_queryset=model._base_manager.select_for_update(no_key=True))
    except model.DoesNotExist:  # type: ignore[attr-defined]
        raise Http404 from None
    stored = {name: getattr(row, name) for name in typed}
    theirs = changed_since(seen, stored)
    # Where the page had one thing to set, sending it is a choice even if it is what the page showed.
    kept = theirs - changed_since(seen, typed) if len(typed) > 1 else set()
    changes = [name for name in typed if name not in kept and _plain(typed[name]) != _plain(stored[name])]
    if both := [name for name in changes if name in theirs]:
        raise conflict(seen, stored, [_difference(row, name, typed[name]) for name in both])
    for name in changes:
        setattr(row, name, typed[name])
    return changes


def _difference(row: Model, name: str, typed: object) -> Difference:
    field: Any = row._meta.get_field(name)
    choices = {True: "Yes", False: "No"} if isinstance(typed, bool) else dict(field.flatchoices)
    theirs, yours = (
        str(value) if isinstance(value, Model) else _plain(choices.get(value, value) if choices else value)
        for value in (getattr(row, name), typed)
    )
    return Difference(name, str(capfirst(field.verbose_name)), theirs, yours, isinstance(field, TextField))


def _fingerprints(version: str) -> dict[str, str]:
    return dict(part.rpartition(":")[::2] for part in version.split())


def _fingerprint(value: object) -> str:
    return hashlib.blake2b(_plain(value).encode(), digest_size=_FINGERPRINT_BYTES).hexdigest()


def _plain(value: object) -> str:
    """A value as text that is the same after a trip through a form, which trims it and sends CRLF."""
    if isinstance(value, Model):
        value = value.pk
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
