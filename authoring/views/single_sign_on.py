"""Signing in at the school's OpenID Connect provider, and connecting an account to it."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve, reverse
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST
from mozilla_django_oidc.views import OIDCAuthenticationCallbackView, OIDCAuthenticationRequestView

from authoring.models import Invitation, User
from authoring.oidc import Claims, ProviderFailed, calling_the_provider, discover
from authoring.permissions import Request
from authoring.services import provider_accounts
from authoring.services.audit import audit
from authoring.services.invitations import find_invitation
from authoring.services.provider_accounts import provider
from scoring import InputError

_CONNECTING = "connecting_until"
_SECONDS_TO_CONNECT = 600


@method_decorator(login_not_required, name="dispatch")
class Start(OIDCAuthenticationRequestView):  # type: ignore[misc]
    def __init__(self) -> None:
        self.OIDC_RP_CLIENT_ID = provider().client_id

    def get(self, request: Request) -> Any:
        try:
            with calling_the_provider():
                self.OIDC_OP_AUTH_ENDPOINT = discover()["authorization_endpoint"]
        except ProviderFailed as error:
            return _failed(request, str(error), 502, request.GET.get("next"))
        return super().get(request)


@method_decorator(login_not_required, name="dispatch")
class Callback(OIDCAuthenticationCallbackView):  # type: ignore[misc]
    def get(self, request: Any) -> Any:
        self.goal = request.session.get("oidc_login_next")
        # The library would sign her out for a refusal, and answer a reload with a bare 400.
        if request.GET.get("state") not in request.session.get("oidc_states", {}):
            if request.user.is_authenticated:
                return redirect("projects")
            return _failed(request, "That sign-in was used already, or began in another browser.", 400, None)
        self.connecting = request.session.pop(_CONNECTING, 0) > time.time() and request.user.is_authenticated
        if "error" in request.GET or not request.GET.get("code"):
            return _failed(request, f"{provider().name} did not sign you in.", 403, self.goal)
        request.account_for = self.account_for
        try:
            with calling_the_provider():
                return super().get(request)
        except (ProviderFailed, InputError) as error:
            return _failed(request, str(error), 403 if isinstance(error, InputError) else 502, self.goal)

    def account_for(self, subject: str, claims: Callable[[], Claims]) -> User:
        if self.connecting:
            provider_accounts.connect(user=self.request.user, subject=subject)
            messages.success(self.request, f"You can now sign in with {provider().name}.")
        if user := provider_accounts.known_user(subject):
            return user
        if self.request.user.is_authenticated:
            raise InputError("That is not the account that you are signed in to. Sign out first.")
        invitation = _invitation_at(self.goal)
        user = provider_accounts.admit(subject=subject, claims=claims(), invitation=invitation)
        if invitation:
            page = invitation.project.get_absolute_url() if invitation.project else None
            self.request.session["oidc_login_next"] = page
        return user

    def login_success(self) -> Any:
        # From here on it is a session like any other, which outlasts a change of provider.
        self.user.backend = "django.contrib.auth.backends.ModelBackend"
        if not self.connecting:
            audit(actor=self.user, action="Signed in", detail=provider().name)
        return super().login_success()


@require_POST
def connect(request: Request) -> HttpResponse:
    """A page, because the content security policy lets no form lead to another host."""
    _require_password(request)
    request.session[_CONNECTING] = time.time() + _SECONDS_TO_CONNECT
    return render(request, "accounts/connect.html", {"provider": provider().name})


@require_POST
def disconnect(request: Request) -> HttpResponse:
    _require_password(request)
    provider_accounts.disconnect(user=request.user)
    messages.success(request, f"{provider().name} no longer signs you in.")
    return redirect("account")


def _require_password(request: Request) -> None:
    """A classroom's computer that is left signed in must not give anyone a lasting way in."""
    if not request.user.check_password(request.POST.get("password", "")):
        raise InputError("That is not your password, so nothing was changed.")


def _invitation_at(path: str | None) -> Invitation | None:
    with suppress(Resolver404):
        if (page := resolve(path or "/")).url_name == "join":
            return find_invitation(page.kwargs["token"])
    return None


def _failed(request: Request, reason: str, status: int, goal: str | None) -> HttpResponse:
    if request.user.is_authenticated:
        back = reverse("account")
    elif goal and _invitation_at(goal):
        back = goal
    else:
        back = reverse("login", query={"next": goal} if goal else None)
    return render(request, "accounts/not_signed_in.html", {"reason": reason, "back": back}, status=status)
