"""Each student's results over some items."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from authoring.models import Import, Item, Response
from authoring.services.exports.results import Results
from authoring.services.imports.bulk import pages
from scoring import InputError
from scoring.formats import Scores, StudentTotal, best_attempts, fold


def student_totals(items: Sequence[Item], responses: QuerySet[Response]) -> list[StudentTotal]:
    names = {item.pk: item.name for item in items}
    # In these, a row is one attempt at a whole quiz. Elsewhere each response is an attempt of its own.
    imports = Import.objects.filter(project=items[0].project_id).exclude(choices__columns__layout="long")
    quizzes = set(imports.values_list("pk", flat=True))
    from_canvas = set(imports.filter(choices__columns__layout="canvas").values_list("pk", flat=True))
    students: dict[str, StudentTotal] = {}
    attempts: defaultdict[str, dict[tuple[int | None, int, int], Scores]] = defaultdict(dict)
    rows = responses.filter(student__isnull=False).annotate(counts=Coalesce("human_score", "machine_score"))
    for page in pages(
        rows, "student__key", "student__name", "groups", "batch", "row_number", "item", "counts"
    ):
        for pk, key, name, groups, batch, row, item, score in page:
            if key not in students:
                section = next((group for column, group in groups.items() if fold(column) == "section"), "")
                students[key] = StudentTotal(key, name, section)
            students[key].key_is_from_canvas |= batch in from_canvas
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
