"""The site admin's pages, and the health check."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.accounts import HeirsForm, InvitationForm
from authoring.jobs.broker import worker_is_alive
from authoring.models import AuditEntry, User
from authoring.models.jobs import Queue
from authoring.permissions import Request, require_site_admin
from authoring.services.accounts import change_account
from authoring.services.invitations import invite, open_invitations, revoke_invitation
from authoring.services.password_links import password_reset_path
from authoring.services.projects import run_only_by
from authoring.views.paging import paginate
from scoring import InputError


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """200 while pages can be served. A missing worker is reported, but is no reason to restart."""
    try:
        User.objects.exists()
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse(
        {"database": True, "workers": {queue: worker_is_alive(queue) for queue in Queue.values}}
    )


@require_http_methods(["GET", "HEAD", "POST"])
def accounts(request: Request) -> HttpResponse:
    require_site_admin(request.user)
    form = InvitationForm(request.POST or None)
    path = invite(actor=request.user, project=None, **form.cleaned_data) if form.is_valid() else ""
    users = User.objects.annotate(projects=Count("memberships")).order_by("username")
    context = {
        "page": paginate(request, users.filter(username__icontains=request.GET.get("q", ""))),
        "form": InvitationForm() if path else form,
        "link": path and request.build_absolute_uri(path),
        "invitations": open_invitations().filter(project=None),
    }
    return render(request, "accounts/accounts.html", context)


@require_POST
def change(request: Request, user_id: int) -> HttpResponse:
    require_site_admin(request.user)
    user = get_object_or_404(User, pk=user_id)
    if request.POST.get("standing") not in User.Standing.values:
        raise InputError("Choose whether the account is on, off or a site admin's.")
    standing = User.Standing(request.POST["standing"])
    leaving = standing == User.Standing.OFF and user != request.user
    projects = list(run_only_by(user)) if leaving else []
    if not (form := HeirsForm(user, projects, request.POST)).is_valid():
        context = {"account": user, "form": HeirsForm(user, projects)}
        return render(request, "accounts/heirs.html", context, status=409)
    seen = request.POST.get("seen", "")
    change_account(user=user, standing=standing, heirs=form.heirs(), actor=request.user, seen=seen)
    messages.success(request, f"The account {user.username} is changed.")
    return redirect("accounts")


@require_POST
def reset_password(request: Request, user_id: int) -> HttpResponse:
    require_site_admin(request.user)
    user = get_object_or_404(User, pk=user_id)
    link = request.build_absolute_uri(password_reset_path(user=user, actor=request.user))
    return render(request, "accounts/reset_link.html", {"account": user, "link": link})


@require_POST
def revoke(request: Request, invitation_id: int) -> HttpResponse:
    require_site_admin(request.user)
    invitation = get_object_or_404(open_invitations(), pk=invitation_id, project=None)
    revoke_invitation(invitation=invitation, actor=request.user)
    return redirect("accounts")


@require_safe
def audit_log(request: Request) -> HttpResponse:
    require_site_admin(request.user)
    entries = AuditEntry.objects.filter(project=None).select_related("created_by").order_by("-pk")
    return render(request, "accounts/audit.html", {"page": paginate(request, entries)})
