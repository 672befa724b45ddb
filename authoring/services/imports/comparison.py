"""What a file adds to the responses that are already there, and what it changes."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from authoring.models import HumanScore, Response
from authoring.services.imports.bulk import chunks
from authoring.services.imports.plan import Plan
from authoring.services.imports.values import Choices, Outcome
from scoring.formats import Entry, fingerprint, groups_of, id_of, name_key, student_of
from scoring.items import MAX_RESPONSE_CHARACTERS

RATERS = {"score": HumanScore.Rater.FIRST, "score2": HumanScore.Rater.SECOND}

_FEW = 500

Value = TypeVar("Value")


class Stored(Struct, frozen=True, gc=False):
    pk: int
    item: int
    key: str
    text: str
    score: float | None
    score2: float | None
    groups: dict[str, str]
    student: str | None
    batch: int | None


class Change(NamedTuple):
    response: Stored
    field: str
    before: Any
    after: Any


@dataclass(slots=True)
class Comparison:
    fresh: list[Entry] = field(default_factory=list)
    known: list[tuple[Entry, Stored]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    other_texts: int = 0
    """How many known ids come with another text."""
    replacing: bool = True


def compare(plan: Plan, choices: Choices) -> Comparison:
    stored = _stored(plan)
    met = [entry.text != old.text for entry in plan.entries if (old := stored[entry.item].get(entry.id))]
    other_texts = sum(met)
    # Where most texts differ, this is no correction: it is another class whose ids also start at 1.
    likely = "replace" if other_texts * 2 <= len(met) else "add"
    result = Comparison(other_texts=other_texts, replacing=(choices.other_text or likely) != "add")
    for entry in plan.entries:
        old = stored[entry.item].get(entry.id)
        if old:
            cells = plan.table.rows[entry.row]
            student = student_of(cells, plan.columns)[0]
            replaces = result.replacing and (
                choices.other_text != "replace_by_id" or id_of(cells, plan.columns)
            )
            someone_else = bool(student and old.student and student != old.student)
            aside = _aside(plan, entry)
            if aside in stored[entry.item] or someone_else or not (replaces or entry.text == old.text):
                entry.id, old = aside, stored[entry.item].get(aside)
        if old:
            result.known.append((entry, old))
        else:
            result.fresh.append(entry)
    result.changes = _changes(plan, result.known)
    return result


def _aside(plan: Plan, entry: Entry) -> str:
    """The id of a response whose own is taken by another."""
    return f"{entry.id} {fingerprint(student_of(plan.table.rows[entry.row], plan.columns)[0] + entry.text)}"


def _stored(plan: Plan) -> dict[str, dict[str, Stored]]:
    """By item and id, the stored responses that the file may mean. What both have is held once."""
    names = {route.target: route.item.id for route in plan.routes if isinstance(route.target, int)}
    rows = Response.objects.filter(item__in=names).values_list(
        "pk", "item", "key", "text", "human_score", "second_score", "groups", "student__key", "batch"
    )
    if len(plan.entries) <= _FEW:
        rows = rows.filter(key__in=[key for entry in plan.entries for key in (entry.id, _aside(plan, entry))])
    entries: dict[str, dict[str, Entry]] = defaultdict(dict)
    for each in plan.entries:
        entries[each.item][each.id] = each
    stored: dict[str, dict[str, Stored]] = defaultdict(dict)
    alike: dict[str, dict[str, str]] = {}
    for pk, item, key, text, score, score2, groups, student, batch in rows.iterator():
        own_id, aside, _ = key.rpartition(" #")
        if entry := entries[names[item]].get(key) or (aside and entries[names[item]].get(own_id)):
            key, text = _shared(key, entry.id), _shared(text, entry.text)
            score, score2 = _shared(score, entry.score), _shared(score2, entry.score2)
            groups = alike.setdefault(str(groups), groups)
            stored[names[item]][key] = Stored(pk, item, key, text, score, score2, groups, student, batch)
    return stored


def _shared(stored: Value, given: Value) -> Value:
    return given if given == stored else stored


def _changes(plan: Plan, known: list[tuple[Entry, Stored]]) -> list[Change]:
    """A blank in the file takes nothing away, unless the score was for another text."""
    changes, withdrawn = [], []
    for entry, old in known:
        groups = old.groups | {
            name: group for name, group in groups_of(plan.table, entry.row, plan.columns).items() if group
        }
        student = student_of(plan.table.rows[entry.row], plan.columns)[0] or None
        values = {"text": entry.text, "score": entry.score, "score2": entry.score2}
        for name, value in (values | {"groups": groups, "student": student}).items():
            if value is not None and value != getattr(old, name):
                changes.append(Change(old, name, getattr(old, name), value))
        if entry.text != old.text and name_key(entry.text) != name_key(old.text):
            withdrawn += [
                Change(old, name, getattr(old, name), None)
                for name in RATERS
                if values[name] is None and getattr(old, name) is not None
            ]
    # Somebody may have corrected a score here since. The file's old one, sent again, must not win it back.
    imported = _imported_scores([change.response.pk for change in changes if change.field in RATERS])
    return withdrawn + [
        change
        for change in changes
        if change.field not in RATERS
        or imported[change.response.pk].get(RATERS[change.field]) != change.after
    ]


def _imported_scores(response_ids: list[int]) -> dict[int, dict[int, float | None]]:
    latest: dict[int, dict[int, float | None]] = defaultdict(dict)
    for some in chunks(response_ids):
        scores = HumanScore.objects.filter(response__in=some, batch__isnull=False).order_by("pk")
        for response, rater, score in scores.values_list("response", "rater", "score"):
            latest[response][rater] = score
    return latest


def summarise(plan: Plan, comparison: Comparison) -> Outcome:
    updated = len({change.response.pk for change in comparison.changes})
    return Outcome(
        added=len(comparison.fresh),
        updated=updated,
        unchanged=len(comparison.known) - updated,
        left_out=sum(len(route.found.entries) for route in plan.routes if route.target == "skip"),
        scored=sum(entry.score is not None for entry in comparison.fresh),
        overlong=sum(len(entry.text) > MAX_RESPONSE_CHARACTERS for entry in plan.entries),
        repeats=plan.repeats if plan.columns.id is not None or plan.columns.student is not None else 0,
        problem_rows=sorted({problem.row for problem in plan.problems}),
        questions=sorted({entry.question for entry in plan.entries}),
        builds_on=sorted({old.batch for _, old in comparison.known if old.batch}),
    )
