"""Before an import is undone: what other imports say too becomes theirs, so that it stays."""

from collections import defaultdict

from django.db.models import Exists, Max, OuterRef, Subquery

from authoring.models import Assignment, Identifier, Import, Question, Response, SchoolClass
from authoring.models.imports import ImportRow, Restatement
from authoring.services.bulk import chunks
from authoring.services.identity import describe
from authoring.services.imports.comparison import RATERS
from authoring.services.imports.values import choices_of, outcome_of
from scoring.formats import identity_of


def hand_over(batch: Import) -> None:
    """Call this once the import no longer counts as done."""
    others = Restatement.objects.exclude(batch=batch).order_by("pk")
    later = others.filter(pk__gt=batch.restatements.aggregate(last=Max("pk", default=0))["last"])
    for field, rater in RATERS.items():
        same = later.filter(response=OuterRef("response"), **{field: OuterRef("score")})
        batch.scores.filter(Exists(same), rater=rater).update(batch=Subquery(same.values("batch")[:1]))
    again = others.filter(response=OuterRef("pk"))
    Response.every.filter(Exists(again), batch=batch).update(batch=Subquery(again.values("batch")[:1]))
    standing = batch.project.imports.filter(state=Import.State.DONE).order_by("pk")
    _hand_over_identifiers(batch)
    if heir := standing.filter(school_class=batch.school_class_id or 0).first():
        SchoolClass.objects.filter(batch=batch).update(batch=heir)
    if heir := standing.filter(assignment=batch.assignment_id or 0).first():
        for table in (Assignment, Question):
            table.objects.filter(batch=batch).update(batch=heir)
    made = set(outcome_of(batch).new_items)
    for other in standing.filter(kind=Import.Kind.RESPONSES).only("outcome", "project") if made else ():
        if shared := made.intersection(outcome_of(other).items):
            other.outcome["new_items"] = [*outcome_of(other).new_items, *sorted(shared)]
            other.save(update_fields=["outcome"])
            made -= shared


def _hand_over_identifiers(batch: Import) -> None:
    """One that this import added to a student stays if another import's row has it too."""
    learned = Identifier.objects.filter(batch=batch).values_list("student", "kind", "value", "pk")
    own = {(student, kind, value): pk for student, kind, value, pk in learned}
    heirs, imports = defaultdict(list), {}
    for students in chunks(sorted({student for student, _, _ in own})):
        rows = ImportRow.objects.filter(student__in=students).exclude(batch=batch).order_by("pk")
        for student, other, cells in rows.values_list("student", "batch", "cells"):
            if other not in imports:
                source = Import.objects.get(pk=other)
                imports[other] = source.header, choices_of(source).columns
            header, columns = imports[other]
            for identifier in (
                describe(identity_of(cells, header, columns).identifiers).identifiers if columns else ()
            ):
                if pk := own.pop((student, *identifier), None):
                    heirs[other].append(pk)
    for other, ids in heirs.items():
        for some in chunks(ids):
            Identifier.objects.filter(pk__in=some).update(batch=other)
