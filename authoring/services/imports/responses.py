"""Writing a planned import of responses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from authoring.models import HumanScore, Import, Response
from authoring.models.imports import ImportChange, ImportRow, Restatement
from authoring.services.bulk import as_json, chunks, insert_rows
from authoring.services.concerns import screen_responses
from authoring.services.imports.comparison import (
    RATERS,
    FieldChange,
    ImportComparison,
    KnownResponse,
    compare,
    imported_scores,
    is_recased,
    is_reworded,
    summarise,
)
from authoring.services.imports.plan import Plan
from authoring.services.imports.quizzes import write_attempts, write_place, write_questions
from authoring.services.imports.values import Choices, Outcome
from authoring.services.new_items import create_item
from authoring.services.releases import announce_grades
from authoring.services.scores import add_human_scores
from scoring.formats import Entry, groups_of


def write_responses(batch: Import, plan: Plan, choices: Choices, source: str) -> Outcome:
    """Call this inside the import's transaction. It leaves each route's target the id of its item."""
    comparison = compare(plan, choices)
    outcome = summarise(plan, comparison)
    items: dict[str, int] = {}
    for route in plan.routes:
        if isinstance(route.target, int):
            items[route.item.id] = route.target
        elif route.target == "new":
            items[route.item.id] = create_item(
                project=batch.project, value=route.item, actor=batch.created_by
            ).pk
            outcome.new_items.append(items[route.item.id])
    outcome.items = list(items.values())
    assignment = plan.place and write_place(batch, plan.place)
    plan.students.roster.save(batch.project, batch.school_class, batch, only=set(plan.students.of_row))
    attempts: dict[int, int] = {}
    if assignment:
        write_questions(batch, assignment, plan, choices, items, outcome)
        attempts = write_attempts(batch, assignment, plan, comparison)
    for route in plan.routes:
        route.target = items[route.item.id] if route.is_graded else route.target
    students = [student.pk if student else None for student in plan.students.of_row]
    added = _add_responses(batch, plan, comparison.fresh, items, students, attempts)
    screen_responses(zip(added, (entry.text for entry in comparison.fresh), strict=True))
    insert_rows(
        HumanScore(batch=batch, source=source, created_by=batch.created_by),
        ("response", "rater", "score"),
        (
            (pk, rater.value, value)
            for pk, entry in zip(added, comparison.fresh, strict=True)
            for name, rater in RATERS.items()
            if (value := getattr(entry, name)) is not None
        ),
    )
    reworded = [(entry, old) for entry, old in comparison.known if is_reworded(entry, old)]
    versions = _add_versions(batch, plan, reworded, source)
    _apply_changes(batch, comparison.changes, versions, source)
    insert_rows(
        Restatement(batch=batch),
        ("response", "score", "score2"),
        ((versions.get(old.pk, old.pk), entry.score, entry.score2) for entry, old in comparison.known),
    )
    _keep_rows(batch, plan, comparison, added, versions, students)
    if assignment:
        announce_grades(assignment)
    return outcome


def _add_responses(
    batch: Import,
    plan: Plan,
    entries: list[Entry],
    items: Mapping[str, int],
    students: Sequence[int | None],
    attempts: Mapping[int, int],
) -> list[int]:
    """The ids of the new responses, in order."""
    table = plan.table
    insert_rows(
        Response(batch=batch),
        ("item", "key", "student", "attempt", "row_number", "text", "human_score", "second_score", "groups"),
        (
            (
                items[entry.item], entry.id, students[entry.row], attempts.get(entry.row),
                table.number(entry.row), entry.text, entry.score, entry.score2,
                as_json(groups_of(table, entry.row, plan.columns)),
            )
            for entry in entries
        ),
    )  # fmt: skip
    return list(batch.responses.order_by("pk").values_list("pk", flat=True))


def _add_versions(
    batch: Import, plan: Plan, reworded: list[tuple[Entry, KnownResponse]], source: str
) -> dict[int, int]:
    """By the id of each response whose text is replaced, the one that stands in its place.

    A text that stood there before comes back with its scores.
    """
    earlier: dict[tuple[int | None, str], int] = {}
    for some in chunks([old.first_version for _, old in reworded if old.first_version]):
        rows = Response.every.filter(first_version__in=some).values_list("first_version", "text", "pk")
        earlier |= {(first, text): pk for first, text, pk in rows}
    versions = {old.pk: pk for entry, old in reworded if (pk := earlier.get((old.first_version, entry.text)))}
    new = {
        old.pk: Response(
            item_id=old.item, key=old.key, student_id=old.student, attempt_id=old.attempt, batch=batch,
            first_version=old.first_version or old.pk, row_number=plan.table.number(entry.row),
            text=entry.text, groups=old.groups,
        )
        for entry, old in reworded
        if old.pk not in versions
    }  # fmt: skip
    replaced = [
        Response(pk=old.pk, replaced=True, first_version=old.first_version or old.pk) for _, old in reworded
    ]
    Response.every.bulk_update(replaced, ["replaced", "first_version"], batch_size=200)
    for some in chunks(list(versions.values())):
        Response.every.filter(pk__in=some).update(replaced=False)
    Response.every.bulk_create(new.values(), batch_size=200)
    screen_responses((row.pk, row.text) for row in new.values())
    versions |= {pk: row.pk for pk, row in new.items()}

    scores = _carried(
        {old.pk: new[old.pk].pk for entry, old in reworded if old.pk in new and is_recased(entry, old)}
    )
    imported = imported_scores(list(versions.values()))
    scores += [
        _score(batch, versions[old.pk], name, score, source)
        for entry, old in reworded
        for name, rater in RATERS.items()
        if (score := getattr(entry, name)) not in (None, imported[versions[old.pk]].get(rater))
    ]
    add_human_scores(scores)
    return versions


def _carried(recased: dict[int, int]) -> list[HumanScore]:
    """A text that differs only in its case keeps the scores that people gave it."""
    scores = []
    for some in chunks(list(recased)):
        for score in HumanScore.objects.filter(response__in=some).order_by("pk"):
            score.pk, score.response_id = None, recased[score.response_id]
            scores.append(score)
    return scores


def _score(batch: Import, response: int, field: str, score: float | None, source: str) -> HumanScore:
    return HumanScore(
        response_id=response, rater=RATERS[field], score=score, source=source, batch=batch,
        created_by_id=batch.created_by_id,
    )  # fmt: skip


def _apply_changes(
    batch: Import, changes: list[FieldChange], versions: Mapping[int, int], source: str
) -> None:
    records = [
        (old.item, versions.get(old.pk, old.pk), field, before, after.pk if field == "student" else after)
        for old, field, before, after in changes
    ]
    rescored = (each for each in changes if each.field in RATERS and each.response.pk not in versions)
    add_human_scores([_score(batch, each.response.pk, each.field, each.after, source) for each in rescored])
    set_fields([(pk, field, after) for _, pk, field, _, after in records if field in ("groups", "student")])
    insert_rows(
        ImportChange(batch=batch),
        ("item", "response", "field", "before", "after"),
        ((*place, as_json(before), as_json(after)) for *place, before, after in records),
    )


def set_fields(values: Sequence[tuple[int, str, object]]) -> None:
    """Set the subgroups or the students of responses."""
    by_field = defaultdict(list)
    for pk, field, value in values:
        by_field[field].append(Response(pk=pk, **{"student_id" if field == "student" else field: value}))
    for field, rows in by_field.items():
        Response.every.bulk_update(rows, [field], batch_size=200)


def _keep_rows(
    batch: Import,
    plan: Plan,
    comparison: ImportComparison,
    added: list[int],
    versions: Mapping[int, int],
    students: Sequence[int | None],
) -> None:
    links: list[list[int | None]] = [[None] * len(plan.columns.questions) for _ in plan.table.rows]
    for entry, pk in zip(comparison.fresh, added, strict=True):
        links[entry.row][entry.question] = pk
    for entry, stored in comparison.known:
        links[entry.row][entry.question] = versions.get(stored.pk, stored.pk)
    insert_rows(
        ImportRow(batch=batch),
        ("student", "cells", "responses"),
        zip(students, map(as_json, plan.table.rows), map(as_json, links), strict=True),
    )
