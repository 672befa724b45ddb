from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from authoring.forms.accounts import MemberInvitationForm
from authoring.models import Invitation, Membership, Role
from authoring.permissions import Action, Request, fetch, get_project, require
from authoring.services.invitations import invite, open_invitations, revoke_invitation
from authoring.services.projects import set_role
from scoring import InputError


@require_http_methods(["GET", "HEAD", "POST"])
def members(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE if request.method == "POST" else Action.VIEW)
    form = MemberInvitationForm(project, request.POST or None)
    path = invite(actor=request.user, project=project, **form.cleaned_data) if form.is_valid() else ""
    context = {
        "project": project,
        "memberships": project.memberships.select_related("user").order_by("user__username"),
        "invitations": open_invitations().filter(project=project),
        "roles": Role.choices,
        "form": MemberInvitationForm(project, initial={"role": form.cleaned_data["role"]}) if path else form,
        "link": path and request.build_absolute_uri(path),
    }
    return render(request, "projects/members.html", context)


@require_POST
def change_role(request: Request, membership_id: int) -> HttpResponse:
    membership = fetch(request, Membership.objects.all(), membership_id, Action.MANAGE)
    role = request.POST.get("role")
    if role not in Role.values:
        raise InputError("Choose a role.")
    set_role(membership=membership, role=role, actor=request.user, seen=request.POST.get("seen", ""))
    messages.success(request, f"{membership.user.username} now has the role of {Role(role).label.lower()}.")
    return redirect("members", membership.project_id)


@require_POST
def remove(request: Request, membership_id: int) -> HttpResponse:
    """An admin removes a member, or a member leaves."""
    membership = fetch(request, Membership.objects.all(), membership_id, Action.VIEW)
    leaving = membership.user == request.user
    if not leaving:
        require(request.role, Action.MANAGE)
    set_role(membership=membership, role=None, actor=request.user)
    messages.success(request, f"{membership.user.username} is no longer a member.")
    return redirect("projects") if leaving else redirect("members", membership.project_id)


@require_POST
def revoke(request: Request, invitation_id: int) -> HttpResponse:
    invitation = fetch(request, Invitation.objects.all(), invitation_id, Action.MANAGE)
    revoke_invitation(invitation=invitation, actor=request.user)
    return redirect("members", invitation.project_id)
