from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.core.mail import get_connection, send_mail
from django.db.models import Q
from django.http import HttpRequest
from django.template.loader import render_to_string

from authoring.models import Project, Role, User

PASSWORD_ADVICE = "At least 8 characters, and not a common password or your username."


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The account that a failed sign-in counts against, however its name was capitalised."""
    return str((credentials or request.POST).get("username", "")).strip().lower()


class SignInForm(auth.AuthenticationForm):
    error_messages = {"invalid_login": "That username and password do not go together."}

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed


class SignUpForm(auth.UserCreationForm):  # type: ignore[type-arg]
    class Meta(auth.UserCreationForm.Meta):
        model = User
        fields = ("username", "email")
        labels = {"email": "Email (optional)"}
        help_texts = {"username": "Letters and digits, with no spaces. Your colleagues will see it."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_ADVICE
        self.fields["password2"].help_text = ""

    def validate_password_for_user(self, user: User, password_field_name: str = "password1") -> None:
        """Django would tell of a weak password under its confirmation."""
        super().validate_password_for_user(user, password_field_name)  # type: ignore[misc]


class EmailForm(forms.Form):
    email = forms.EmailField(required=False, help_text="Used only to send you a link to set a new password.")
    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class InvitationForm(forms.Form):
    note = forms.CharField(label="Who is it for?", max_length=200, required=False)


class MemberInvitationForm(InvitationForm):
    role = forms.ChoiceField(choices=Role, initial=Role.TEACHER)

    def __init__(self, project: Project, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.project = project

    def clean_note(self) -> str:
        note: str = self.cleaned_data["note"]
        named = Q(user__username__iexact=note) | Q(user__email__iexact=note)
        if note and (member := self.project.memberships.filter(named).first()):
            raise forms.ValidationError(
                f"{member.user.username} is already a member. Change their role in the list of members. "
                "If this link is for somebody else, describe them another way."
            )
        return note


class HeirsForm(forms.Form):
    """A new admin for each project: one of its members or, where it has no other, anyone."""

    def __init__(self, leaver: User, projects: list[Project], data: Any = None) -> None:
        super().__init__(data)
        others = User.objects.filter(is_active=True).exclude(pk=leaver.pk).order_by("username")
        for project in projects:
            members = others.filter(memberships__project=project)
            self.fields[f"heir-{project.pk}"] = forms.ModelChoiceField(
                members if members.exists() else others, label=project.name, empty_label="Choose someone"
            )

    def heirs(self) -> dict[int, User]:
        return {int(name.removeprefix("heir-")): heir for name, heir in self.cleaned_data.items()}


class ForgotPasswordForm(auth.PasswordResetForm):
    """Django's own hides a failure to send. This raises it, as `OSError`."""

    def save(self, *args: Any, **options: Any) -> None:
        # Opened for any address, so that a mail server which is down tells nobody who has an account.
        with get_connection() as self.connection:
            super().save(*args, **options)

    def send_mail(self, subject: str, body: str, context: Any, sender: Any, to: str, **_: Any) -> None:  # type: ignore[override]
        title, text = (render_to_string(template, context) for template in (subject, body))
        send_mail(title.strip(), text, sender, [to], connection=self.connection)
