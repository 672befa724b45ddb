"""The teacher's page of a practice link, and the page that the link opens."""

import secrets
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Exists, OuterRef, Q
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.practice import AttemptForm
from authoring.models import Item, SchoolClass
from authoring.models.practice import PracticeLink
from authoring.permissions import Action, Request, get_item, visible_classes
from authoring.services import practice as service
from authoring.services.coaching import Coaching
from authoring.services.student_models import ModelLoading, get_ready, troubles
from authoring.services.wording import counted
from authoring.templatetags.pages import Highlight
from authoring.templatetags.paraphrase import response_marks
from authoring.views.errors import problem
from authoring.views.paging import paginate
from scoring import InputError

_COOKIE = "rubricate_practice"
_NO_CLASS = "none"


@require_safe
def practice(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.GRADE)
    classes = _classes(request, item)
    school_class = _chosen_class(request, classes)
    link = item.practice_links.filter(school_class=school_class).first()
    visitor = _chosen_visitor(request.GET)
    attempts = service.attempts_of(item, school_class, visitor)
    context = {
        "item": item,
        "classes": classes,
        "practising": school_class,
        "whose": _query(school_class),
        "address": link and request.build_absolute_uri(link.get_absolute_url()),
        "is_local": is_local(request),
        "troubles": troubles(item) if link else (),
        "visitor": visitor,
        "outcomes": attempts.values("headline", "tone").annotate(count=Count("pk")).order_by("-count"),
        "page": paginate(request, attempts.order_by("-created_at", "-pk")),
    }
    return render(request, "practice/link.html", context)


def is_local(request: HttpRequest) -> bool:
    """Whether an address made from this request works only on this computer."""
    return request.get_host().startswith(("127.0.0.1", "localhost", "[::1]"))


@require_POST
def open_link(request: Request, item_id: int) -> HttpResponse:
    item, school_class = _item_and_class(request, item_id)
    service.open_practice(item=item, school_class=school_class, actor=request.user)
    return _back(request, item, school_class)


@require_POST
def revoke_link(request: Request, item_id: int) -> HttpResponse:
    item, school_class = _item_and_class(request, item_id)
    service.close_practice(item=item, school_class=school_class, actor=request.user)
    messages.success(request, "The link no longer works.")
    return _back(request, item, school_class)


@require_POST
def delete_attempts(request: Request, item_id: int) -> HttpResponse:
    item, school_class = _item_and_class(request, item_id)
    count = service.delete_attempts(
        item=item, school_class=school_class, actor=request.user, visitor=_chosen_visitor(request.POST)
    )
    messages.success(request, f"Deleted {counted(count, 'attempt')}.")
    return _back(request, item, school_class)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def practise(request: HttpRequest, token: str) -> HttpResponse:
    link = PracticeLink.objects.select_related("item").filter(token=token).first()
    if link is None:
        return problem(
            request,
            404,
            "This link is closed",
            "This practice link is closed. Ask your teacher for a new one.",
        )
    visitor = request.get_signed_cookie(_COOKIE, None, salt=token) or secrets.token_hex(8)
    form = AttemptForm(request.POST if request.method == "POST" else None)
    status, outcome = _answer(link, visitor, form)
    fragment = "#result" if request.headers.get("HX-Request") else ""
    context = {"item": link.item, "form": form, **outcome}
    response = render(request, f"practice/practise.html{fragment}", context, status=status)
    response["X-Robots-Tag"] = "noindex"
    if status == 429:
        response["Retry-After"] = "60"
    response.set_signed_cookie(
        _COOKIE,
        visitor,
        salt=token,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def _answer(link: PracticeLink, visitor: str, form: AttemptForm) -> tuple[int, dict[str, Any]]:
    try:
        if not form.is_bound:
            get_ready(link.item)
            return 200, {}
        if not form.is_valid():
            return 400, {"refusal": " ".join(str(errors[0]) for errors in form.errors.values())}
        attempt, coaching = service.make_attempt(link=link, visitor=visitor, **form.cleaned_data)
    except ModelLoading:
        return 202, {"waiting": True}
    except service.TooManyAttempts as error:
        return 429, {"refusal": str(error)}
    except InputError:
        # The cause may name the server's folders, so only the teacher's page gives it.
        return 409, {"refusal": "Answers can't be checked just now. Tell your teacher."}
    return 200, {"attempt": attempt, "coaching": coaching, "marks": _marks(coaching)}


def _marks(coaching: Coaching) -> list[Highlight]:
    if coaching.assessment:
        return response_marks(coaching.assessment)
    kinds = (("found", coaching.found), ("wrong", coaching.mistaken))
    return [Highlight(span.start, span.end, kind) for kind, spans in kinds for span in spans]


def _classes(request: Request, item: Item) -> dict[str, SchoolClass | None]:
    """Those whose practice of the item she may look after, likeliest first, by their keys in an address."""
    found = (
        visible_classes(request)
        .filter(project=item.project)
        .annotate(
            teaches=Exists(request.user.classes.filter(pk=OuterRef("pk"))),
            is_open=Exists(item.practice_links.filter(school_class=OuterRef("pk"))),
            practised=Exists(item.practice_attempts.filter(school_class=OuterRef("pk"))),
            is_asked=Exists(item.questions.filter(assignment__school_class=OuterRef("pk"))),
        )
        .filter(Q(teaches=True) | Q(is_open=True) | Q(practised=True) | Q(is_asked=True))
        .order_by("-teaches", "-is_open", "-is_asked", "-pk")
    )
    classes: dict[str, SchoolClass | None] = {str(each.pk): each for each in found}
    in_use = (
        rows.filter(school_class=None).exists() for rows in (item.practice_links, item.practice_attempts)
    )
    return classes | {_NO_CLASS: None} if not classes or any(in_use) else classes


def _chosen_class(request: Request, classes: dict[str, SchoolClass | None]) -> SchoolClass | None:
    key = request.GET.get("class") or next(iter(classes))
    if key not in classes:
        raise Http404
    return classes[key]


def _item_and_class(request: Request, item_id: int) -> tuple[Item, SchoolClass | None]:
    item = get_item(request, item_id, Action.GRADE)
    return item, _chosen_class(request, _classes(request, item))


def _query(school_class: SchoolClass | None) -> str:
    return f"?class={school_class.pk if school_class else _NO_CLASS}"


def _back(request: Request, item: Item, school_class: SchoolClass | None) -> HttpResponse:
    """To the class's page, unless it was listed only for the link or the attempts that have now gone."""
    is_listed = school_class in _classes(request, item).values()
    return redirect(reverse("practice", args=[item.pk]) + (_query(school_class) if is_listed else ""))


def _chosen_visitor(fields: QueryDict) -> str:
    visitor = str(fields.get("visitor", ""))
    if visitor and not visitor.isalnum():
        raise InputError("There is no such student.")
    return visitor
