"""Setting up the language model, agreeing to it, and asking it."""

import json
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from authoring.forms.language_model import ConsentForm, SiteForm
from authoring.forms.numbers import number
from authoring.jobs.status import status_of
from authoring.models.language_model import Consent
from authoring.permissions import Action, Request, get_item, get_project, get_run, require_site_admin
from authoring.services.classrooms import reading_of
from authoring.services.language_model import drafting, endpoints
from authoring.services.language_model.asking_in_grading import last_asking, start_asking
from authoring.services.language_model.budget import calls_left, this_month
from authoring.services.scorings import start_scoring_doubts
from authoring.services.training import start_training
from authoring.views.piles import get_pile
from authoring.views.workbench.editing import saved
from scoring import meaning


@require_http_methods(["GET", "HEAD", "POST"])
def site(request: Request) -> HttpResponse:
    require_site_admin(request.user)
    form = SiteForm(request.POST or None, instance=endpoints.site_settings())
    if form.is_valid():
        endpoints.change_site_settings(actor=request.user, **form.cleaned_data)
        messages.success(request, "Saved. Each project’s admin decides whether to use it.")
        return redirect("site_language_model")
    stored = endpoints.site_settings()
    endpoint = endpoints.endpoint_of(stored)
    if not stored.sealed_key:
        del form.fields["forget_key"]
    usage = list(this_month().select_related("project").order_by("-calls"))
    context = {
        "form": form,
        "stored": stored,
        "endpoint": endpoint and _shown(endpoint),
        "is_default": settings.JUDGE and not stored.url,
        "key_is_lost": stored.sealed_key and not endpoints.stored_key(stored),
        "usage": usage,
        "used": sum(each.calls for each in usage),
        "projects": endpoint and Consent.objects.filter(url=endpoint.url, model=endpoint.model).count(),
    }
    return render(request, "language_model/site.html", context)


@require_POST
def test(request: Request) -> HttpResponse:
    require_site_admin(request.user)
    if endpoint := endpoints.endpoint_of(endpoints.site_settings()):
        query = meaning.example_query()
        try:
            [answer] = meaning.ask(endpoint, query, query.text).values()
        except meaning.NoAnswer as failure:
            messages.error(request, f"{endpoint.model} gave no answer, because {failure}.")
        else:
            if answer.verdict == "stated" and answer.spans and not answer.is_swayed:
                messages.success(request, f"{endpoint.model} answered a made-up response rightly.")
            else:
                messages.warning(
                    request, f"{endpoint.model} answers, but got an easy one wrong. Try a larger model."
                )
    return redirect("site_language_model")


@require_http_methods(["GET", "HEAD", "POST"])
def consent(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    if "off" in request.POST:
        endpoints.turn_off(project=project, actor=request.user)
        messages.success(request, "The language model is off. Nothing more is sent.")
        return redirect("language_model", project.pk)
    endpoint = endpoints.endpoint_of(endpoints.site_settings())
    given = Consent.objects.filter(project=project).select_related("created_by").first()
    is_on = bool(endpoints.project_endpoint(project.pk))
    initial = {
        "shown": endpoint and endpoints.endpoint_version(endpoint),
        "monthly_calls": given and given.monthly_calls,
        "agreed": is_on,
    }
    form = ConsentForm(request.POST or None, initial=initial)
    if form.is_valid():
        data = form.cleaned_data
        endpoints.turn_on(
            project=project, monthly_calls=data["monthly_calls"], shown=data["shown"], actor=request.user
        )
        messages.success(request, "The language model is on in this project.")
        return redirect("language_model", project.pk)
    query = meaning.example_query()
    instructions, message = (each["content"] for each in query.messages(query.text))
    context = {
        "project": project,
        "form": form,
        "endpoint": endpoint and _shown(endpoint),
        "consent": given,
        "is_on": is_on,
        "left": calls_left(project.pk),
        "instructions": instructions,
        "message": json.dumps(json.loads(message), indent=2),
    }
    return render(request, "language_model/consent.html", context)


@require_POST
def ask_in_scoring(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.SCORE)
    start_scoring_doubts(item=item, actor=request.user, shown=_calls(request))
    return redirect("scoring", item.pk)


@require_POST
def ask_in_training(request: Request, run_id: int) -> HttpResponse:
    run = get_run(request, run_id, Action.TRAIN)
    endpoints.require_endpoint(run.item.project_id)
    [new] = start_training(items=[run.item], actor=request.user, recipe=run.recipe, calls=_calls(request))
    return redirect(new)


@require_http_methods(["GET", "HEAD", "POST"])
def ask_in_grading(request: Request, **keys: int) -> HttpResponse:
    """The line above the grading page, which keeps itself up to date."""
    pile = get_pile(request, **keys)
    endpoint = endpoints.project_endpoint(pile.item.project_id)
    if not (endpoint and (reading := reading_of(pile))):
        return HttpResponse()
    if request.method == "POST":
        start_asking(item=pile.item, reading=reading, calls=_calls(request), actor=request.user)
    job = last_asking(pile.item, reading)
    status = job and status_of(job)
    if status and not status.is_active:
        reading = reading_of(pile) or reading  # Its answers may have come since the first look.
    context = {
        "endpoint": _shown(endpoint),
        "reading": reading,
        "count": reading.classroom.unanswered,
        "left": calls_left(pile.item.project_id),
        "status": status,
        "shortfall": job and (job.error or job.result.get("shortfall")),
        "has_waited": "waiting" in request.GET,
        "page": pile.url(),
    }
    return render(request, "language_model/grading.html", context)


@require_POST
def ask_for_drafts(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.EDIT_ITEMS)
    drafting.start_drafting(item=item, actor=request.user)
    return redirect("scheme_queue", item.pk)


@require_POST
def reject_draft(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.EDIT_SCHEME)
    drafting.reject_draft(item=item, draft_id=number(request.POST.get("draft"), 0))
    return saved()


def _calls(request: Request) -> int:
    """The count on the button, which no job goes beyond."""
    return number(request.POST.get("calls"), 0)


def _shown(endpoint: meaning.Endpoint) -> dict[str, Any]:
    """No template is given the key."""
    return {
        "url": endpoint.url,
        "host": endpoint.host,
        "model": endpoint.model,
        "has_key": bool(endpoint.key),
    }
