"""One response: every score that it was ever given, and the evidence for any of the machine's."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from authoring.forms.errors import valid
from authoring.forms.review import ScoreForm
from authoring.models import HumanScore, MachineScore
from authoring.models.runs import unfinished_samples
from authoring.permissions import Request, get_response
from authoring.services.language_model.answers import explain_stored
from authoring.services.review import open_to_review
from authoring.services.score_versions import change_score, scores_version, standing_scores
from authoring.services.set_aside import in_test_set
from authoring.views.hand_scoring import require_rater
from scoring import InputError


@require_http_methods(["GET", "HEAD", "POST"])
def response_scores(request: Request, response_id: int) -> HttpResponse:
    response = get_response(request, response_id)
    item = response.item
    if request.method == "POST":
        require_rater(request)
        given = valid(ScoreForm(request.POST, item.scale))
        change_score(response=response, actor=request.user, **given)
        messages.success(request, f"The score is now {given['score']:g}. Earlier scores are kept.")
        return redirect("response", response.pk)

    machine = list(
        response.machine_scores.select_related("run").defer("run__scheme", "run__report").order_by("-pk")
    )
    shown = next(
        (row for row in machine if str(row.pk) == request.GET.get("score")), machine[0] if machine else None
    )
    human = response.human_scores.select_related("created_by").order_by("-pk")
    scores: list[HumanScore | MachineScore] = [*human, *machine]
    is_aside = in_test_set(response)
    context: dict[str, Any] = {
        "item": item,
        "response": response,
        "scores": sorted(scores, key=lambda row: row.created_at, reverse=True),
        "shown": shown,
        "prediction": None if is_aside else open_to_review().filter(response=response).order_by("run").last(),
        "is_aside": is_aside,
        "blind": response.blind_scores.order_by("run").last(),
        "is_hidden": unfinished_samples().filter(response=response).exists(),
        "seen": scores_version(standing_scores([response.pk])),
        "form": ScoreForm(None, item.scale),
    }
    if shown:
        try:
            context["explanation"] = explain_stored(shown, item, response.text)
        except InputError as error:
            context["error"] = str(error)
    return render(request, "reports/response.html", context)
