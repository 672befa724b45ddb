"""Taking a deleted item's responses out of the rows that imports keep."""

from authoring.models import Import, Item
from authoring.models.imports import ImportRow
from authoring.services.imports.bulk import pages
from authoring.services.imports.values import choices_of, outcome_of


def erase_item_from_imports(item: Item) -> None:
    """A row goes with its last response. One that answers other items too loses only this item's cells."""
    doomed = set(item.responses.values_list("pk", flat=True))
    for batch in item.project.imports.filter(kind=Import.Kind.RESPONSES, state=Import.State.DONE):
        columns = choices_of(batch).columns
        if columns is None or item.pk not in outcome_of(batch).items:
            continue
        for page in pages(batch.rows.all(), "cells", "responses"):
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
