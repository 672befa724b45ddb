"""Signing in, joining by a link, and one's own account."""

import logging
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_http_methods

from authoring.forms.accounts import PASSWORD_ADVICE, EmailForm, ForgotPasswordForm, SignInForm, SignUpForm
from authoring.models import User
from authoring.permissions import Request
from authoring.services.accounts import change_email, note_new_password
from authoring.services.audit import audit
from authoring.services.invitations import accept_invitation, find_invitation, gives_nothing
from authoring.services.password_links import password_tokens
from authoring.services.provider_accounts import connected
from authoring.views.errors import problem

_SECONDS_BETWEEN_RESET_MAILS = 300

logger = logging.getLogger(__name__)


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "no_accounts": not User.objects.exists(),
            "provider": settings.OIDC,
        }

    def form_valid(self, form: Any) -> HttpResponse:
        audit(actor=form.get_user(), action="Signed in")
        return super().form_valid(form)


class _NewPassword:
    template_name: Any = "accounts/password.html"
    request: HttpRequest

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)  # type: ignore[misc]
        form.fields["new_password1"].help_text = PASSWORD_ADVICE
        form.fields["new_password2"].help_text = ""
        return form

    def form_valid(self, form: Any) -> Any:
        note_new_password(form.user)
        messages.success(self.request, "Your new password is set.")
        return super().form_valid(form)  # type: ignore[misc]


class ChangePassword(_NewPassword, auth.PasswordChangeView):
    success_url = reverse_lazy("account")


class ResetPassword(_NewPassword, auth.PasswordResetConfirmView):
    token_generator = password_tokens
    success_url = reverse_lazy("login")


class ForgotPassword(auth.PasswordResetView):
    token_generator = password_tokens
    template_name = "accounts/forgot.html"
    form_class = ForgotPasswordForm
    email_template_name = "accounts/reset_mail.txt"
    subject_template_name = "accounts/reset_subject.txt"
    success_url = reverse_lazy("login")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"has_mail": settings.HAS_MAIL}

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.HAS_MAIL:
            return redirect("password_reset")
        recent = f"reset-mail:{form.cleaned_data['email'].lower()}"
        try:
            if cache.add(recent, 1, _SECONDS_BETWEEN_RESET_MAILS):
                super().form_valid(form)
        except OSError as error:
            cache.delete(recent)
            logger.error("Mail could not be sent (%s). Check RUBRICATE_EMAIL_URL.", type(error).__name__)
            form.add_error(
                None, "The mail could not be sent. Try again later, or ask a site admin for a link."
            )
            return self.form_invalid(form)
        messages.success(self.request, "If an account has that address, a link is on its way to it.")
        return redirect("login")


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if invitation is None:
        advice = "It has been used, has expired or was revoked. Ask for a new one, or sign in."
        return problem(request, 404, "This link no longer works", advice)
    if request.user.is_authenticated and gives_nothing(invitation, request.user):
        membership = request.user.memberships.filter(project=invitation.project).first()
        return render(
            request, "accounts/joined_already.html", {"invitation": invitation, "membership": membership}
        )
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        user = request.user if request.user.is_authenticated else form.save(commit=False)
        accept_invitation(invitation=invitation, user=user)
        login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect(invitation.project or "projects")
    return render(
        request, "accounts/join.html", {"invitation": invitation, "form": form, "provider": settings.OIDC}
    )


@require_http_methods(["GET", "HEAD", "POST"])
def account(request: Request) -> HttpResponse:
    form = EmailForm(request.user, request.POST or None)
    if form.is_valid():
        change_email(user=request.user, email=form.cleaned_data["email"])
        messages.success(request, "Your email address is saved.")
        return redirect("account")
    is_connected = settings.OIDC and connected().filter(user=request.user).exists()
    context = {"form": form, "provider": settings.OIDC, "is_connected": is_connected}
    return render(request, "accounts/account.html", context)
