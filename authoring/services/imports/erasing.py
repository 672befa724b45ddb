"""Taking deleted responses out of the rows that imports keep."""

from django.db.models import Q, QuerySet

from authoring.models import Import, Project, Response
from authoring.models.imports import ImportRow
from authoring.services.bulk import pages
from authoring.services.imports.values import choices_of, outcome_of


def erase_from_imports(project: Project, responses: QuerySet[Response], rows: Q) -> None:
    """Blank the responses' cells among some `rows`, and delete any row that has no response left."""
    doomed = set(responses.values_list("pk", flat=True))
    items = set(responses.values_list("item", flat=True).distinct())
    for batch in project.imports.filter(kind=Import.Kind.RESPONSES, state=Import.State.DONE):
        columns = choices_of(batch).columns
        if columns is None or items.isdisjoint(outcome_of(batch).items):
            continue
        for page in pages(batch.rows.filter(rows), "cells", "responses"):
            touched = [
                ImportRow(pk=pk, cells=cells, responses=links)
                for pk, cells, links in page
                if doomed.intersection(links)
            ]
            for row in touched:
                for at, question in enumerate(columns.questions):
                    if row.responses[at] in doomed:
                        row.responses[at] = None
                        for column in {question.response, question.score, question.score2} - {None}:
                            row.cells[column] = ""
            ImportRow.objects.filter(pk__in=[row.pk for row in touched if not any(row.responses)]).delete()
            ImportRow.objects.bulk_update(
                [row for row in touched if any(row.responses)], ["cells", "responses"]
            )
