"""What the preview of a file of responses shows, for a project or for a class."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages

from authoring.forms.imports import carried_choices, read_choices
from authoring.models import Import, Item
from authoring.permissions import Request
from authoring.services.imports.comparison import compare, summarise
from authoring.services.imports.drafts import chosen_table, save_choices
from authoring.services.imports.plan import Plan, make_plan
from authoring.services.imports.routes import Route
from authoring.services.imports.running import confirm_import
from authoring.services.imports.values import Target, choices_of
from authoring.services.imports.versions import is_outdated, responses_version, stored_version
from scoring import InputError
from scoring.formats import (
    LAYOUT_NAMES,
    ROLES,
    Table,
    count_known_headings,
    guess_columns,
    one_line,
    plain_text,
    roles_of,
)

_SHOWN_CHANGES = 20
_SHOWN_PROBLEMS = 100
_SHOWN_DOUBTS = 400
_SHOWN_OPTIONS = 2_500
_SHOWN_NAMES = 6
_SHOWN_COLUMNS = 12
_OUTDATED = "Nothing was imported, because what is stored has changed since that preview. Check it again."


def take_choices(request: Request, batch: Import, tables: Sequence[Table]) -> bool:
    """Keep what the preview's controls say. If she confirmed them, import the file and return True."""
    save_choices(batch, read_choices(request.POST, batch, tables))
    if "confirm" not in request.POST:
        return False
    if is_outdated(batch, tables, request.user, request.POST.get("seen", "")):
        messages.error(request, _OUTDATED)
        return True
    try:
        confirm_import(batch, tables, request.user)
    except InputError as error:
        messages.error(request, str(error))
    return True


def preview_context(request: Request, batch: Import, tables: Sequence[Table]) -> dict[str, Any]:
    """It holds none of the rows: a template's context lives on until the next full collection of garbage."""
    choices, stored = choices_of(batch), stored_version(batch)
    table = chosen_table(tables, choices)
    plan = make_plan(batch, table, choices, request.user)
    comparison = compare(plan, choices)
    guessed, width = guess_columns(table), len(table.header)
    columns = [
        {"heading": one_line(plain_text(heading), 90), "role": role, "examples": _examples(table, column)}
        for column, (heading, role) in enumerate(
            zip(table.header, roles_of(plan.columns, width), strict=True)
        )
    ]
    items = {item.pk: item for item in batch.project.items.order_by("pk").only("name", "project")}
    offers = _offers(request, plan.routes, items)
    return (
        _students(plan)
        | _place(plan)
        | {
            "sheets": [each.name for each in tables],
            "row_count": len(table.rows),
            "choices": choices,
            "carried": carried_choices(choices),
            "seen": f"{stored} {responses_version(plan, comparison)}",
            "may_lack_header": choices.no_header or not count_known_headings(table.header),
            "obstacle": plan.obstacle,
            "unsure": len(plan.columns.unsure or guessed.unsure),
            "zeros_are_scores": not plan.columns.unsure,
            "may_create": plan.may_create,
            "routes": [
                _route(route, for_class=choices.for_class) | {"offered": offered}
                for route, offered in zip(plan.routes, offers, strict=True)
            ],
            "problems": plan.problems[:_SHOWN_PROBLEMS],
            "problem_count": len(plan.problems),
            "layout": LAYOUT_NAMES[plan.columns.layout],
            "columns": columns,
            "show_columns": not plan.columns.questions
            or roles_of(plan.columns, width) != roles_of(guessed, width)
            or (plan.columns.layout in ("long", "wide") and width <= _SHOWN_COLUMNS),
            "roles": ROLES,
            "items": items,
            "other_texts": comparison.other_texts,
            "replacing": comparison.replacing,
            "change_count": len(comparison.changes),
            "changes": comparison.changes[:_SHOWN_CHANGES],
            "outcome": summarise(plan, comparison),
        }
    )


def _route(route: Route, *, for_class: bool) -> dict[str, Any]:
    found = route.found
    return {
        "name": found.item.id,
        "title": found.title,
        "label": route.label,
        "wording": found.item.prompt,
        "count": len(found.entries),
        "example": found.example,
        "scale_is_stated": found.scale_is_stated,
        "has_marks": any(entry.score is not None for entry in found.entries),
        "target": route.target,
        "is_graded": route.is_graded,
        # In a class, an item that is new to the assignment is a new question, whoever has asked it before.
        "shown": "new"
        if for_class and route.is_graded and not (route.question and route.question.item)
        else route.target,
        "item": route.item,
        "question": route.question,
    }


def _students(plan: Plan) -> dict[str, Any]:
    students = list(filter(None, dict.fromkeys(plan.students.of_row)))
    doubts = sorted(plan.students.doubts, key=lambda doubt: not doubt.is_open)
    return {
        "student_count": len(students),
        "new_student_count": sum(student.pk is None for student in students),
        "some_students": [student.name or student.key for student in students[:_SHOWN_NAMES]],
        "doubt_count": len(doubts),
        "doubts": [(doubt, plan.table.number(doubt.row)) for doubt in doubts[:_SHOWN_DOUBTS]],
    }


def _place(plan: Plan) -> dict[str, Any]:
    if (place := plan.place) is None:
        return {}
    assignment, school_class = place.assignment, place.school_class
    return {
        "place": place,
        "classes": plan.classes.order_by("-created_at", "-pk"),
        "assignments": school_class.assignments.order_by("-created_at", "-pk") if school_class else (),
        "questions": list(assignment.questions.select_related("item")) if assignment else (),
    }


def _offers(request: Request, routes: list[Route], items: dict[int, Item]) -> list[list[Item]]:
    """The items in each route's list. In a large preview a list has only its own, until she asks for more."""
    asked = zip(request.POST.getlist("name"), request.POST.getlist("target"), strict=False)
    opened = next((name for name, target in asked if target == "choose"), None)
    is_small = len(routes) * len(items) <= _SHOWN_OPTIONS
    own: dict[Target, list[Item]] = {pk: [item] for pk, item in items.items()}
    return [
        list(items.values()) if is_small or route.found.item.id == opened else own.get(route.target, [])
        for route in routes
    ]


def _examples(table: Table, column: int) -> list[str]:
    cells = (one_line(plain_text(row[column][:500]), 70) for row in table.rows[:50])
    return list(dict.fromkeys(filter(None, cells)))[:3]
