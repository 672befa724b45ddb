"""Writing a planned import of responses."""

from collections.abc import Sequence

from authoring.models import HumanScore, Import, MachineScore, Response
from authoring.models.imports import ImportChange, ImportRow
from authoring.models.scorings import Referral
from authoring.services.imports.bulk import as_json, chunks, insert_rows
from authoring.services.imports.comparison import RATERS, Change, Comparison, compare, summarise
from authoring.services.imports.plan import Plan
from authoring.services.imports.students import add_students
from authoring.services.imports.values import Choices, Outcome
from authoring.services.new_items import create_item
from authoring.services.scores import add_human_scores
from scoring.formats import groups_of


def write_responses(batch: Import, plan: Plan, choices: Choices, source: str) -> Outcome:
    """Call this inside the import's transaction."""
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
    students, of_row = add_students(batch.project, plan.table, plan.columns)
    added = _add_responses(batch, plan, comparison, items, of_row)
    score = HumanScore(batch=batch, source=source, created_by=batch.created_by)
    insert_rows(
        score,
        ("response", "rater", "score"),
        (
            (pk, rater.value, value)
            for pk, entry in zip(added, comparison.fresh, strict=True)
            for name, rater in RATERS.items()
            if (value := getattr(entry, name)) is not None
        ),
    )
    _apply_changes(batch, comparison.changes, students, source)
    _keep_rows(batch, plan, comparison, added, of_row)
    return outcome


def _add_responses(
    batch: Import, plan: Plan, comparison: Comparison, items: dict[str, int], students: list[int | None]
) -> list[int]:
    """The ids of the new responses, in order."""
    table = plan.table
    insert_rows(
        Response(batch=batch),
        ("item", "key", "student", "row_number", "text", "human_score", "second_score", "groups"),
        (
            (
                items[entry.item], entry.id, students[entry.row], table.number(entry.row), entry.text,
                entry.score, entry.score2, as_json(groups_of(table, entry.row, plan.columns)),
            )
            for entry in comparison.fresh
        ),
    )  # fmt: skip
    return list(batch.responses.order_by("pk").values_list("pk", flat=True))


def _apply_changes(batch: Import, changes: list[Change], students: dict[str, int], source: str) -> None:
    scores, records = [], []
    for response, field, before, after in changes:
        if field in RATERS:
            rater = RATERS[field]
            scores.append(
                HumanScore(
                    response_id=response.pk, rater=rater, score=after, source=source, batch=batch,
                    created_by_id=batch.created_by_id,
                )
            )  # fmt: skip
        records.append(
            (response.item, response.pk, field, before, students[after] if field == "student" else after)
        )
    add_human_scores(scores)
    set_fields([(pk, field, after) for _, pk, field, _, after in records if field not in RATERS])
    insert_rows(
        ImportChange(batch=batch),
        ("item", "response", "field", "before", "after"),
        ((*place, as_json(before), as_json(after)) for *place, before, after in records),
    )


def set_fields(values: Sequence[tuple[int, str, object]]) -> None:
    """Set fields of responses. A machine's score of a text goes with that text."""
    for field in {field for _, field, _ in values}:
        name = Response._meta.get_field(field).attname  # type: ignore[union-attr]
        rows = [Response(pk=pk, **{name: value}) for pk, each, value in values if each == field]
        Response.objects.bulk_update(rows, [field], batch_size=200)
    for some in chunks([pk for pk, field, _ in values if field == "text"]):
        MachineScore.every.filter(response__in=some).delete()
        Referral.objects.filter(response__in=some).delete()
        Response.objects.filter(pk__in=some).update(machine_score=None)


def _keep_rows(
    batch: Import, plan: Plan, comparison: Comparison, added: list[int], students: list[int | None]
) -> None:
    links: list[list[int | None]] = [[None] * len(plan.columns.questions) for _ in plan.table.rows]
    for entry, pk in zip(comparison.fresh, added, strict=True):
        links[entry.row][entry.question] = pk
    for entry, stored in comparison.known:
        links[entry.row][entry.question] = stored.pk
    insert_rows(
        ImportRow(batch=batch),
        ("student", "cells", "responses"),
        zip(students, map(as_json, plan.table.rows), map(as_json, links), strict=True),
    )
