"""What the grading pages share, for an item and for a question of an assignment alike."""

from typing import Any

from django.http import Http404

from authoring.permissions import Action, Request, editable_schemes, get_item, get_question
from authoring.services.piles import Pile, progress_of


def get_pile(request: Request, item_id: int = 0, question_id: int = 0) -> Pile:
    if not question_id:
        return Pile(get_item(request, item_id, Action.GRADE))
    question = get_question(request, question_id)
    if question.item is None:
        raise Http404
    return Pile(question.item, question)


def pile_context(request: Request, pile: Pile) -> dict[str, Any]:
    names = (
        "grade",
        "grade_decide",
        "grade_mark",
        "grade_undo",
        "grade_ready",
        "grade_prices",
        "grade_summary",
        "grade_ask",
    )
    context = {
        "item": pile.item,
        "layout": "items/layout.html",
        "urls": {name.removeprefix("grade_"): pile.url(name) for name in names},
        "may_open_workbench": bool(editable_schemes(request, [pile.item.pk])),
    }
    if (question := pile.question) is None:
        return context
    progress = progress_of(question.assignment)
    at = [each.question for each in progress].index(question)
    return context | {
        "layout": "classes/assignment_layout.html",
        "assignment": question.assignment,
        "question": question,
        "progress": progress,
        "here": progress[at],
        "previous": progress[at - 1] if at else None,
        "following": next(iter(progress[at + 1 :]), None),
    }
