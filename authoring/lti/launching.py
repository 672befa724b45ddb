"""The two steps of a launch (1EdTech Security Framework 1.0, section 5.1).

The library would keep a nonce in one process's cache and never use it up. It would also allow no clock
skew, and take a token with no expiry.
"""

import secrets
from datetime import timedelta
from typing import Any

import jwt
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from msgspec import ValidationError, convert
from pylti1p3.contrib.django.message_launch import DjangoMessageLaunch
from pylti1p3.contrib.django.oidc_login import DjangoOIDCLogin
from pylti1p3.exception import LtiException
from pylti1p3.registration import Registration

from authoring.lti.claims import Launch
from authoring.lti.errors import LaunchRefused, PlatformFailed
from authoring.lti.keys import key_set_of, registration_of
from authoring.models.lms import Nonce, Platform
from scoring.formats import one_line

# The life that the library gives to the cookie that ties a launch to its browser.
_TIME_TO_LAUNCH = timedelta(minutes=5)
_CLOCK_SKEW_SECONDS = 60
_TELL_ADMIN = "Open it again from your course. If this stays, tell the admin of your LMS."


def begin_launch(request: HttpRequest, platform: Platform, launch_url: str) -> HttpResponse:
    """Sends the browser to the platform, which comes back to `launch_url` with a signed token."""
    login = _Login(request, platform)
    response: HttpResponse = login.redirect(launch_url)
    Nonce.objects.filter(created_at__lt=timezone.now() - timedelta(hours=1)).delete()
    Nonce.objects.create(platform=platform, state=f"state-{login.state}", value=login.nonce)
    return response


class _Login(DjangoOIDCLogin):
    def __init__(self, request: HttpRequest, platform: Platform) -> None:
        nothing: Any = None
        super().__init__(request, nothing)
        self.platform, self.state, self.nonce = platform, secrets.token_hex(16), secrets.token_hex(16)
        # The library's own store is the session, which a launch must not need.
        self._session_service.save_nonce = lambda nonce: None  # type: ignore[method-assign]

    def validate_oidc_login(self) -> Registration:
        return registration_of(self.platform)

    def _get_uuid(self) -> str:
        return self.state

    def _generate_nonce(self) -> str:
        return self.nonce


def verify_launch(request: HttpRequest) -> tuple[Platform, Launch]:
    """Who has come, and from where. It works once, and only in the browser that began it."""
    nonce = _unused_nonce(request)
    platform = nonce.platform
    if error := request.POST.get("error"):
        raise LaunchRefused(
            f"{platform} did not let you in",
            f"It says “{one_line(error, 60)}”. Sign in there, and try again.",
        )
    message = DjangoMessageLaunch(request, None)
    message.set_auto_validation(False)
    try:
        message.validate_state()
    except LtiException:
        raise LaunchRefused("That launch began in another browser, or cookies are off") from None
    try:
        claims = _signed_claims(request.POST["id_token"], platform)
        message.validate_jwt_format().validate_message()
        launch = convert(claims, Launch)
    except (LtiException, ValidationError, AttributeError) as error:
        advice = f"{one_line(str(error), 200)}. Tell the admin of your LMS."
        raise LaunchRefused("That launch lacks something that Rubricate needs", advice, 400) from None
    if not Nonce.objects.filter(pk=nonce.pk, value=str(claims["nonce"]), used=False).update(used=True):
        raise LaunchRefused("That launch was used already")
    _require_deployment(platform, launch.deployment)
    return platform, launch


def _unused_nonce(request: HttpRequest) -> Nonce:
    state = request.POST.get("state", "").replace("\0", "")
    nonce = Nonce.objects.select_related("platform").filter(state=state).first()
    if nonce and nonce.used:
        raise LaunchRefused("That launch was used already")
    if not nonce or nonce.created_at < timezone.now() - _TIME_TO_LAUNCH:
        raise LaunchRefused("That launch has expired")
    return nonce


def _signed_claims(token: str, platform: Platform) -> dict[str, Any]:
    try:
        key_id = jwt.get_unverified_header(token).get("kid", "")
        claims: dict[str, Any] = jwt.decode(
            token,
            jwt.PyJWKSet.from_dict(key_set_of(platform, key_id))[key_id],
            algorithms=["RS256"],
            issuer=platform.issuer,
            audience=platform.client_id,
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "iat", "nonce"]},
        )
        if claims.get("azp", platform.client_id) != platform.client_id:
            raise jwt.InvalidAudienceError
    except PlatformFailed as error:
        raise LaunchRefused(
            "That launch could not be checked", f"{error} Try again in a minute.", 502
        ) from None
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        advice = "Open it again from your course. If this stays, this server’s clock or the LMS’s is wrong."
        raise LaunchRefused("That launch has expired", advice) from None
    except (jwt.InvalidAudienceError, jwt.InvalidIssuerError):
        raise LaunchRefused("That launch was meant for another tool", _TELL_ADMIN) from None
    except (jwt.PyJWTError, KeyError, TypeError):
        raise LaunchRefused(f"That launch was not properly signed by {platform}", _TELL_ADMIN) from None
    return claims


def _require_deployment(platform: Platform, deployment: str) -> None:
    if deployment not in platform.deployments.split():
        shown = one_line(deployment, 255)
        Platform.objects.filter(pk=platform.pk).update(unknown_deployment=shown)
        raise LaunchRefused(
            "That launch is from a deployment that is not allowed",
            f"A site admin of Rubricate can allow the deployment {shown} on the page “LMS connections”.",
        )
