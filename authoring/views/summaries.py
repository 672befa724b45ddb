"""What a class made of a question, and of each question of an assignment."""

from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from authoring.permissions import Request, get_assignment
from authoring.services.classrooms import PileReading, doubts_of, reading_of
from authoring.services.grades import grade_sheet, mean
from authoring.services.piles import Pile, progress_of
from authoring.services.reasons import reasons_of
from authoring.views.piles import get_pile, pile_context

_MOST_SCORE_ROWS = 12


@require_safe
def learn(request: Request, assignment_id: int) -> HttpResponse:
    """Each question's chart is fetched as she reaches it."""
    assignment = get_assignment(request, assignment_id)
    sheet = grade_sheet(assignment)
    totals = [grade.total for grade in sheet.grades if grade.total is not None]
    questions = [
        (each, mean(grade.answers[pk].points for grade in sheet.grades if pk in grade.answers))
        for each in progress_of(assignment)
        for pk in [each.question.pk]
        if each.total
    ]
    context = {"assignment": assignment, "sheet": sheet, "questions": questions, "mean": mean(totals)}
    extremes = {"lowest": min(totals, default=None), "highest": max(totals, default=None)}
    return render(request, "grading/learn.html", context | extremes)


@require_safe
def summary(request: Request, **keys: int) -> HttpResponse:
    pile = get_pile(request, **keys)
    context = pile_context(request, pile)
    if not request.htmx:
        return render(request, "grading/summary.html", context)
    context |= {"total": pile.responses.count(), "brief": "brief" in request.GET}
    if reading := reading_of(pile):
        context |= _findings(pile, reading)
    return render(request, "grading/findings.html", context)


def _findings(pile: Pile, reading: PileReading) -> dict[str, Any]:
    scores, rows, scale = reading.scores, reading.responses, pile.item.scale
    found = reading.classroom.summary(scores)
    counts = Counter(map(scale.nearest, scores.values()))
    reasons = reasons_of([row.pk for row in rows.values()])
    taken = Counter(each for why in reasons.values() for each in why.deductions)
    return {
        "summary": found,
        "is_final": reading.is_final,
        "notice": reading.classroom.notice,
        "doubts": len(doubts_of(pile, reading)),
        "size": len(rows),
        "graded": len(scores),
        "ungraded": len(rows) - len(scores),
        "mean": mean(scores.values()),
        "counts": [
            (at, counts[at]) for at in scale.points if counts[at] or len(scale.points) < _MOST_SCORE_ROWS
        ],
        "deductions": taken.most_common(),
        "wrong_answers": [[rows[key] for key in keys] for keys in found.wrong_answers],
        "clashes": [(rows[clash.higher], rows[clash.lower]) for clash in found.clashes],
        "rows": [(row, reasons[row.pk]) for row in rows.values() if row.pk in reasons],
    }
