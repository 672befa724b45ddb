"""Rows for a spreadsheet, header first, read a page at a time."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet

from authoring.models import Import, Item, Response
from authoring.services.bulk import chunks, pages
from authoring.services.exports.results import Result, Results
from authoring.services.imports.values import choices_of, outcome_of
from scoring import InputError
from scoring.formats import Widening, result_heading, to_cell

_ITEM_COLUMNS = ("unit", "prompt", "stimulus", "rubric", "min_score", "max_score", "step", "kind")


def own_file_rows(batch: Import) -> Iterator[Sequence[str]]:
    """The user's own rows in their order, those that were left out too, plus results."""
    columns = choices_of(batch).columns
    if batch.state != Import.State.DONE or columns is None:
        raise InputError("Only an import of responses that stands can be exported.")
    asked = outcome_of(batch).questions
    added = [result_heading(columns, columns.questions[at], name) for at in asked for name in Result._fields]
    wider, results, nothing = Widening(batch.header, added), Results(), Result()
    yield wider.header
    for page in pages(batch.rows.all(), "cells", "responses"):
        found = results.of([pk for _, _, links in page for pk in links if pk])
        for _, cells, links in page:
            yield wider.row(cells, [value for at in asked for value in found.get(links[at], nothing)])


def response_rows(items: Sequence[Item], responses: QuerySet[Response]) -> Iterator[Sequence[str]]:
    """Those of the responses that answer some items, in the columns that the commands read."""
    everyone = responses.filter(item__in=items)
    groups = sorted({name for each in everyone.values_list("groups", flat=True).distinct() for name in each})
    yield ["id", "item", "student", "response", "score", "score2", *groups, *Result._fields]
    results, names = Results(), {item.pk: item.name for item in items}
    fields = ("pk", "item", "key", "student__key", "groups", "text", "human_score", "second_score")
    for ids in chunks(list(everyone.order_by("item", "pk").values_list("pk", flat=True))):
        found = results.of(ids)
        page = Response.objects.filter(pk__in=ids).order_by("item", "pk").values_list(*fields)
        for pk, item, key, student, own, *given in page:
            result = found.get(pk, Result())
            values = (key or f"#{pk}", names[item], student, *given, *map(own.get, groups), *result)
            yield [to_cell(value) for value in values]


def item_rows(items: Sequence[Item]) -> Iterator[Sequence[str]]:
    yield ["item", *_ITEM_COLUMNS]
    for item in items:
        yield [item.name, *(to_cell(getattr(item, field)) for field in _ITEM_COLUMNS)]
