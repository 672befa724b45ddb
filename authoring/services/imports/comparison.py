"""What a file adds to the responses that are already there, and what it changes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Struct

from authoring.models import Assignment, HumanScore, Response
from authoring.services.bulk import chunks
from authoring.services.identity import Person
from authoring.services.imports.places import attempt_key
from authoring.services.imports.plan import Plan
from authoring.services.imports.students import MAX_LOOKED_UP
from authoring.services.imports.values import Choices, Outcome
from scoring.formats import Entry, fingerprint, groups_of, id_of, student_of
from scoring.items import MAX_RESPONSE_CHARACTERS

RATERS = {"score": HumanScore.Rater.FIRST, "score2": HumanScore.Rater.SECOND}

_FIELDS = (
    "pk", "item", "key", "text", "human_score", "second_score", "groups", "student", "attempt",
    "first_version",
)  # fmt: skip

Value = TypeVar("Value")


class KnownResponse(Struct, gc=False):
    pk: int
    item: int
    key: str
    text: str
    score: float | None
    score2: float | None
    groups: dict[str, str]
    student: int | None
    attempt: int | None
    first_version: int | None


class FieldChange(NamedTuple):
    response: KnownResponse
    field: str
    before: Any
    after: Any


@dataclass(slots=True)
class ImportComparison:
    fresh: list[Entry] = field(default_factory=list)
    known: list[tuple[Entry, KnownResponse]] = field(default_factory=list)
    changes: list[FieldChange] = field(default_factory=list)
    attempts: dict[int, tuple[Person, str]] = field(default_factory=dict)
    """In a class: by row, whose attempt it is and under which key."""
    other_texts: int = 0
    """How many known responses come with another text."""
    replacing: bool = True


def compare(plan: Plan, choices: Choices) -> ImportComparison:
    result = _compare_attempts(plan, choices) if plan.place else _compare_keys(plan, choices)
    result.changes = _changes(plan, result.known)
    return result


def is_reworded(entry: Entry, old: KnownResponse) -> bool:
    return entry.text != old.text and entry.text.split() != old.text.split()


def _start(met: list[bool], choices: Choices, *, are_timed: bool = False) -> ImportComparison:
    """A comparison that replaces texts unless most differ, as in a second try or another class."""
    likely = "replace" if are_timed or sum(met) * 2 <= len(met) else "add"
    return ImportComparison(other_texts=sum(met), replacing=(choices.other_text or likely) != "add")


def _compare_attempts(plan: Plan, choices: Choices) -> ImportComparison:
    """In a class, a response is known by its student's attempt and its question."""
    items = {route.item.id: route.target for route in plan.routes if route.is_graded}
    stored, started = _stored_attempts(plan.place.assignment if plan.place else None)
    attempts = _attempt_keys(plan)
    named = set(attempts.values())
    for row, (student, key) in attempts.items():
        # A spreadsheet that the file was saved from writes the same time in its own way.
        time = plan.attempts[row].started
        if (student.pk, key) not in stored and time and (time.hour or time.minute):
            same = student, started.get((student.pk, timezone.make_aware(time)), key)
            if same not in named:
                named.add(same)
                attempts[row] = same

    def known(entry: Entry) -> KnownResponse | None:
        student, key = attempts[entry.row]
        return stored.get((student.pk, key), {}).get(items[entry.item])

    met = [(entry.row, is_reworded(entry, old)) for entry in plan.entries if (old := known(entry))]
    are_timed = all(":" in plan.attempts[row].time for row, _ in met)
    result = _start([differs for _, differs in met], choices, are_timed=are_timed)
    differing = {row for row, differs in met if differs}
    for row, (student, key) in attempts.items():
        texts = (plan.table.rows[row][question.response] for question in plan.columns.questions)
        aside = f"{key} {fingerprint(chr(0).join(texts))}"
        if (student.pk, aside) in stored or (row in differing and not result.replacing):
            attempts[row] = student, aside
    result.attempts = attempts
    for entry in plan.entries:
        if old := known(entry):
            result.known.append((entry, old))
        else:
            result.fresh.append(entry)
    return result


def _stored_attempts(
    assignment: Assignment | None,
) -> tuple[dict[tuple[int | None, str], dict[object, KnownResponse]], dict[tuple[int | None, datetime], str]]:
    """Each attempt's responses by its student and key, and its key by its student and time."""
    if assignment is None:
        return {}, {}
    rows = list(assignment.attempts.values_list("pk", "student", "key", "submitted_at"))
    responses: dict[int | None, dict[object, KnownResponse]] = defaultdict(dict)
    for fields in Response.objects.filter(attempt__assignment=assignment).values_list(*_FIELDS).iterator():
        old = KnownResponse(*fields)
        responses[old.attempt][old.item] = old
    # Of two at one time, the first is the one that the other was set beside.
    keys: dict[tuple[int | None, datetime], str] = {
        (student, time): key for _, student, key, time in sorted(rows, reverse=True)
    }
    return {(student, key): responses[pk] for pk, student, key, _ in rows}, keys


def _attempt_keys(plan: Plan) -> dict[int, tuple[Person, str]]:
    """A student's second row for a question, with nothing to tell it from the first, is another attempt."""
    answered = defaultdict(list)
    for entry in (*plan.entries, *(entry for entry, _ in plan.marked)):
        answered[entry.row].append(entry.item)
    seen: Counter[tuple[Person, str, str]] = Counter()
    attempts = {}
    for row in sorted(answered):
        student, key = plan.students.of_row[row], attempt_key(plan.attempts[row])
        assert student
        count = max(seen[student, key, item] for item in answered[row]) + 1
        for item in answered[row]:
            seen[student, key, item] = count
        attempts[row] = student, key if count == 1 else f"{key} ({count})"
    return attempts


def _compare_keys(plan: Plan, choices: Choices) -> ImportComparison:
    """Outside a class, a response is known by its id within its item."""
    stored, of_classes = _stored(plan), _of_classes(plan)
    met = [is_reworded(entry, old) for entry in plan.entries if (old := stored[entry.item].get(entry.id))]
    result = _start(met, choices)
    for entry in plan.entries:
        old, cells = stored[entry.item].get(entry.id), plan.table.rows[entry.row]
        if old:
            student = plan.students.of_row[entry.row]
            replaces = result.replacing and (
                choices.other_text != "replace_by_id" or id_of(cells, plan.columns)
            )
            someone_else = bool(student and old.student and student.pk != old.student)
            aside = _aside(plan, entry)
            if aside in stored[entry.item] or someone_else or (is_reworded(entry, old) and not replaces):
                entry.id, old = aside, stored[entry.item].get(aside)
        if old is None and of_classes:
            old = of_classes.get((entry.item, entry.id, student_of(cells, plan.columns)[0], hash(entry.text)))
            if old:
                plan.students.of_row[entry.row] = Person("", pk=old.student)
        if old:
            result.known.append((entry, old))
        else:
            result.fresh.append(entry)
    return result


def _aside(plan: Plan, entry: Entry) -> str:
    """Another id for a response whose own is taken."""
    student = plan.students.of_row[entry.row]
    return f"{entry.id} {fingerprint((student.key if student else '') + entry.text)}"


def _of_items(plan: Plan) -> tuple[dict[int, str], QuerySet[Response]]:
    names = {route.target: route.item.id for route in plan.routes if isinstance(route.target, int)}
    return names, Response.objects.filter(item__in=names)


def _stored(plan: Plan) -> dict[str, dict[str, KnownResponse]]:
    """By item and id, the stored responses that the file may mean. What both have is held once."""
    names, rows = _of_items(plan)
    rows = rows.filter(attempt=None)
    if len(plan.entries) <= MAX_LOOKED_UP:
        rows = rows.filter(key__in=[key for entry in plan.entries for key in (entry.id, _aside(plan, entry))])
    entries: dict[str, dict[str, Entry]] = defaultdict(dict)
    for each in plan.entries:
        entries[each.item][each.id] = each
    stored: dict[str, dict[str, KnownResponse]] = defaultdict(dict)
    alike: dict[str, dict[str, str]] = {}
    for pk, item, key, text, score, score2, groups, *rest in rows.values_list(*_FIELDS).iterator():
        own_id, aside, _ = key.rpartition(" #")
        if entry := entries[names[item]].get(key) or (aside and entries[names[item]].get(own_id)):
            key, text = _shared(key, entry.id), _shared(text, entry.text)
            score, score2 = _shared(score, entry.score), _shared(score2, entry.score2)
            groups = alike.setdefault(str(groups), groups)
            stored[names[item]][key] = KnownResponse(pk, item, key, text, score, score2, groups, *rest)
    return stored


def _of_classes(plan: Plan) -> dict[tuple[str, str, str, int], KnownResponse]:
    """Classes' responses as an export writes them, so that one which comes back with scores adds none."""
    names, rows = _of_items(plan)
    if plan.columns.id is None:
        return {}
    rows = rows.filter(attempt__assignment__school_class__in=plan.classes)
    found = (
        (student, KnownResponse(*row))
        for student, *row in rows.values_list("student__key", *_FIELDS).iterator()
    )
    return {
        (names[old.item], old.key or f"#{old.pk}", student, hash(old.text)): old for student, old in found
    }


def _shared(stored: Value, given: Value) -> Value:
    return given if given == stored else stored


def _changes(plan: Plan, known: list[tuple[Entry, KnownResponse]]) -> list[FieldChange]:
    """What a file changes. A blank takes nothing away, and a new text has only its own scores."""
    changes: list[FieldChange] = []
    scores: list[FieldChange] = []
    for entry, old in known:
        groups = old.groups | {
            name: group for name, group in groups_of(plan.table, entry.row, plan.columns).items() if group
        }
        if groups != old.groups:
            changes.append(FieldChange(old, "groups", old.groups, groups))
        if old.student is None and (student := plan.students.of_row[entry.row]):
            changes.append(FieldChange(old, "student", None, student))
        if reworded := is_reworded(entry, old):
            changes.append(FieldChange(old, "text", old.text, entry.text))
        for name in RATERS:
            before, after = getattr(old, name), getattr(entry, name)
            if after != before and (after is not None or (reworded and not is_recased(entry, old))):
                (changes if reworded else scores).append(FieldChange(old, name, before, after))
    # Somebody may have corrected a score here since. The file's old one, sent again, must not win it back.
    imported = imported_scores([change.response.pk for change in scores])
    return changes + [
        each for each in scores if imported[each.response.pk].get(RATERS[each.field]) != each.after
    ]


def is_recased(entry: Entry, old: KnownResponse) -> bool:
    return entry.text.casefold().split() == old.text.casefold().split()


def imported_scores(response_ids: list[int]) -> dict[int, dict[int, float | None]]:
    latest: dict[int, dict[int, float | None]] = defaultdict(dict)
    for some in chunks(response_ids):
        scores = HumanScore.objects.filter(response__in=some, batch__isnull=False).order_by("pk")
        for response, rater, score in scores.values_list("response", "rater", "score"):
            latest[response][rater] = score
    return latest


def summarise(plan: Plan, comparison: ImportComparison) -> Outcome:
    updated = len({change.response.pk for change in comparison.changes})
    named = plan.columns.id is not None or plan.columns.student is not None
    return Outcome(
        added=len(comparison.fresh),
        updated=updated,
        unchanged=len(comparison.known) - updated,
        left_out=sum(len(route.found.entries) for route in plan.routes if route.target == "skip"),
        scored=sum(entry.score is not None for entry in comparison.fresh),
        overlong=sum(len(entry.text) > MAX_RESPONSE_CHARACTERS for entry in plan.entries),
        repeats=plan.repeats if named else 0,
        marks=len(plan.marked),
        problem_rows=sorted({problem.row for problem in plan.problems}),
        questions=sorted({entry.question for entry in plan.entries}),
    )
