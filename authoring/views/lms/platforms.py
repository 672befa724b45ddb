"""The site admin's page of LMSs, and what an LMS reads or opens to register Rubricate."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring import lti
from authoring.forms.lms import NewPlatformForm, PlatformForm
from authoring.lti.errors import LaunchRefused
from authoring.models.lms import Platform, ToolKey
from authoring.permissions import Request, require_site_admin
from authoring.services.lms.platforms import (
    add_platform,
    allow_deployment,
    awaiting_registration,
    change_platform,
    registration_path,
    remove_platform,
)
from authoring.views.lms.pages import refusal, site_url
from scoring import InputError


@require_http_methods(["GET", "HEAD", "POST"])
def platforms(request: Request) -> HttpResponse:
    require_site_admin(request.user)
    form = NewPlatformForm(request.POST or None)
    if form.is_valid():
        add_platform(**form.cleaned_data, actor=request.user)
        return redirect("platforms")
    return _page(request, form, {})


def _page(request: Request, new: NewPlatformForm, refused: dict[int, PlatformForm]) -> HttpResponse:
    site = site_url(request)
    context = {
        "form": new,
        "site": site,
        "key": ToolKey.objects.filter(is_current=True).only("created_at").first(),
        "platforms": [
            (each, refused.get(each.pk) or PlatformForm(each), site + registration_path(each))
            for each in Platform.objects.annotate(course_count=Count("courses")).order_by("-pk")
        ],
    }
    return render(request, "lms/platforms.html", context, status=400 if refused or new.errors else 200)


def _get_platform(request: Request, platform_id: int) -> Platform:
    require_site_admin(request.user)
    return get_object_or_404(Platform, pk=platform_id)


@require_POST
def change(request: Request, platform_id: int) -> HttpResponse:
    platform = _get_platform(request, platform_id)
    if (form := PlatformForm(platform, request.POST)).is_valid():
        try:
            change_platform(
                platform=platform, details=form.details, actor=request.user, seen=form["seen"].data or ""
            )
        except InputError as error:
            form.add_error("client_id", str(error))
        else:
            messages.success(request, f"The details of {platform} are saved.")
            return redirect("platforms")
    return _page(request, NewPlatformForm(), {platform.pk: form})


@require_POST
def allow(request: Request, platform_id: int) -> HttpResponse:
    platform = _get_platform(request, platform_id)
    if request.POST.get("deployment") != platform.unknown_deployment:
        raise InputError("Another launch has come since. Reload the page, and look again.")
    allow_deployment(platform=platform, deployment=platform.unknown_deployment, actor=request.user)
    messages.success(request, "That deployment can now launch Rubricate.")
    return redirect("platforms")


@require_POST
def remove(request: Request, platform_id: int) -> HttpResponse:
    remove_platform(platform=_get_platform(request, platform_id), actor=request.user)
    return redirect("platforms")


@require_POST
def rotate_key(request: Request) -> HttpResponse:
    require_site_admin(request.user)
    lti.rotate_key(actor=request.user)
    messages.success(request, "Rubricate has a new key. Each LMS fetches it by itself.")
    return redirect("platforms")


@login_not_required
@require_safe
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": lti.public_keys()})


@login_not_required
@require_safe
def canvas_configuration(request: HttpRequest) -> HttpResponse:
    return JsonResponse(lti.canvas_configuration(site_url(request)))


@login_not_required
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def register(request: HttpRequest, token: str) -> HttpResponse:
    """The token stands for the site admin, and is itself what another site cannot forge."""
    if not (platform := awaiting_registration(token)):
        advice = "It works once, and for a day. A site admin finds a new one on the page “LMS connections”."
        return refusal(request, LaunchRefused("That registration link no longer works", advice, 404))
    context = {"platform": platform, "configuration": request.GET.get("openid_configuration", "")}
    if request.method != "POST" or not context["configuration"]:
        return render(request, "lms/register.html", context)
    try:
        found = lti.register_dynamically(
            platform,
            site_url(request),
            request.GET["openid_configuration"],
            request.GET.get("registration_token", ""),
        )
        form = PlatformForm(platform, found | {"name": platform.name, "addresses": platform.addresses})
        if not form.is_valid():
            raise InputError(f"{platform} gave no usable {form[next(iter(form.errors))].label}.")
        change_platform(platform=platform, details=form.details, actor=platform.created_by)
    except InputError as error:
        return render(request, "lms/register.html", context | {"error": error}, status=400)
    return render(request, "lms/register.html", context | {"is_done": True})
