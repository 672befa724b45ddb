"""Each student's results over some items."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from authoring.models import Item, Response
from authoring.services.exports.results import Results
from authoring.services.imports.bulk import pages
from scoring.errors import InputError
from scoring.formats.gradebooks import Standing
from scoring.formats.headings import fold


def standings(items: Sequence[Item], responses: QuerySet[Response]) -> list[Standing]:
    names = {item.pk: item.name for item in items}
    students: dict[str, Standing] = {}
    rows = responses.filter(student__isnull=False).annotate(counts=Coalesce("human_score", "machine_score"))
    for page in pages(rows, "student__key", "student__name", "groups", "item", "counts"):
        for _, key, name, groups, item, score in page:
            if key not in students:
                section = next((group for column, group in groups.items() if fold(column) == "section"), "")
                students[key] = Standing(key, name, section, {})
            students[key].add(names[item], score)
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
