from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.http import HttpRequest

from authoring.models import Role, User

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
