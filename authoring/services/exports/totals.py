"""Each student's results over some items."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from msgspec.structs import asdict, replace

from authoring.models import Import, Item, Response
from authoring.services.exports.results import Results
from authoring.services.imports.bulk import pages
from authoring.services.imports.values import choices_of, outcome_of
from scoring import InputError
from scoring.formats import Identity, Scores, StudentTotal, best_attempts, identity_of


def student_totals(items: Sequence[Item], responses: QuerySet[Response]) -> list[StudentTotal]:
    names = {item.pk: item.name for item in items}
    # In these, a row is one attempt at a whole quiz. Elsewhere each response is an attempt of its own.
    imports = Import.objects.filter(project=items[0].project_id).exclude(choices__columns__layout="long")
    quizzes = set(imports.values_list("pk", flat=True))
    students: dict[str, StudentTotal] = {}
    attempts: defaultdict[str, dict[tuple[int | None, int, int], Scores]] = defaultdict(dict)
    rows = responses.filter(student__isnull=False).annotate(counts=Coalesce("human_score", "machine_score"))
    for page in pages(rows, "student__key", "student__name", "batch", "row_number", "item", "counts"):
        for pk, key, name, batch, row, item, score in page:
            if key not in students:
                students[key] = StudentTotal(key, name)
            attempt = (batch, row, 0) if batch in quizzes else (None, pk, 0)
            while names[item] in attempts[key].get(attempt, ()):  # Each sheet numbers its rows from the top.
                attempt = (batch, row, attempt[2] + 1)
            attempts[key].setdefault(attempt, {})[names[item]] = score
    for key, student in students.items():
        student.scores = best_attempts((quiz, scores) for (quiz, *_), scores in attempts[key].items())
    if not students:
        raise InputError(
            "These responses do not say whose they are, so there are no totals. "
            "Import them again with a column as the student id."
        )
    return list(students.values())


def identities(items: Sequence[Item], students: Sequence[StudentTotal]) -> dict[str, Identity]:
    """By key, what the imported files said of each student."""
    found = {each.key: Identity(name=each.name or each.key) for each in students}
    for batch in _imports_of(items):
        if columns := choices_of(batch).columns:
            for page in pages(batch.rows.all(), "student__key", "cells"):
                for _, key, cells in page:
                    if key in found:
                        said = asdict(identity_of(cells, batch.header, columns))
                        found[key] = replace(
                            found[key], **{kind: each for kind, each in said.items() if each}
                        )
    return found


def is_part_of_a_quiz(items: Sequence[Item]) -> bool:
    """Whether a file that brought these items has other questions too."""
    outcomes = map(outcome_of, _imports_of(items))
    return any(each.left_out or set(each.items) - {item.pk for item in items} for each in outcomes)


def _imports_of(items: Sequence[Item]) -> list[Import]:
    chosen = {item.pk for item in items}
    standing = Import.objects.filter(project=items[0].project_id, state=Import.State.DONE).order_by("pk")
    return [
        each for each in standing.filter(kind=Import.Kind.RESPONSES) if chosen & set(outcome_of(each).items)
    ]


def feedback(items: Sequence[Item], responses: QuerySet[Response]) -> dict[str, str]:
    """What each student is told, item by item."""
    labels = {item.pk: f"{item.name}: " if len(items) > 1 else "" for item in items}
    told: defaultdict[str, dict[str, None]] = defaultdict(dict)
    results = Results()
    for page in pages(responses.filter(student__isnull=False), "student__key", "item"):
        found = results.of([row[0] for row in page])
        for pk, student, item in page:
            if pk in found and found[pk].feedback:
                told[student][labels[item] + found[pk].feedback] = None
    return {student: "\n".join(lines) for student, lines in told.items()}
