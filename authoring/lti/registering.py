"""How Rubricate describes itself to an LMS: by LTI Dynamic Registration 1.0, or in Canvas's own JSON."""

from typing import Any
from urllib.parse import urlsplit

from django.templatetags.static import static
from django.urls import reverse
from pylti1p3.dynamic_registration import DynamicRegistration

from authoring.lti.addresses import origin_of
from authoring.lti.calls import Session, reading_replies
from authoring.lti.errors import PlatformFailed
from authoring.models.lms import Platform

_NAME = "Rubricate"
_DESCRIPTION = "Scores students' short answers and shows why."
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_SCOPES = [
    "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem",
    "https://purl.imsglobal.org/spec/lti-ags/scope/score",
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly",
]
_CANVAS_PLACEMENTS = {
    "assignment_selection": "LtiDeepLinkingRequest",
    "link_selection": "LtiDeepLinkingRequest",
    "course_navigation": "LtiResourceLinkRequest",
}


def canvas_configuration(site: str) -> dict[str, Any]:
    launch = site + reverse("lti_launch")
    placements = [
        {"placement": placement, "message_type": message, "target_link_uri": launch}
        for placement, message in _CANVAS_PLACEMENTS.items()
    ]
    return {
        "title": _NAME,
        "description": _DESCRIPTION,
        "oidc_initiation_url": site + reverse("lti_login"),
        "target_link_uri": launch,
        "public_jwk_url": site + reverse("lti_jwks"),
        "scopes": _SCOPES,
        "custom_fields": {},
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": urlsplit(site).netloc,
                "privacy_level": "public",
                "settings": {
                    "text": _NAME,
                    "selection_width": 800,
                    "selection_height": 600,
                    "placements": placements,
                },
            }
        ],
    }


def register_dynamically(platform: Platform, site: str, configuration_url: str, token: str) -> dict[str, str]:
    """Registers Rubricate there, and gives the details that an admin would otherwise paste."""
    with reading_replies(platform):
        return _Registration(platform, site, configuration_url, token).register()


class _Registration(DynamicRegistration):
    client_name, description = _NAME, _DESCRIPTION

    def __init__(self, platform: Platform, site: str, configuration_url: str, token: str) -> None:
        self.platform, self.site, self.configuration_url, self.token = (
            platform,
            site,
            configuration_url,
            token,
        )
        self.is_canvas = False

    def get_request_session(self) -> Session:
        session = Session(self.platform)
        # Canvas wants the token for its configuration too.
        if self.token:
            session.headers["Authorization"] = f"Bearer {self.token}"
        return session

    def get_openid_configuration_endpoint(self) -> str:
        return self.configuration_url

    def get_registration_token(self) -> Any:
        return None

    def get_openid_configuration(self) -> dict[str, Any]:
        """The library leaves out the specification's check that the issuer is who serves this."""
        found = super().get_openid_configuration()
        if origin_of(found["issuer"]) != origin_of(self.configuration_url):
            raise PlatformFailed(
                f"{self.platform} names another server as its issuer. Paste its details instead."
            )
        described = found["https://purl.imsglobal.org/spec/lti-platform-configuration"]
        self.is_canvas = described.get("product_family_code") == "canvas"
        return found

    def get_initiate_login_uri(self) -> str:
        return self.site + reverse("lti_login")

    def get_jwks_uri(self) -> str:
        return self.site + reverse("lti_jwks")

    def get_target_link_uri(self) -> str:
        return self.site + reverse("lti_launch")

    def get_redirect_uris(self) -> list[str]:
        return [self.get_target_link_uri()]

    def get_domain(self) -> str:
        return urlsplit(self.site).netloc

    def get_logo_uri(self) -> str:
        return self.site + static("mark.svg")

    def get_scopes(self) -> list[str]:
        return _SCOPES

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "given_name", "family_name", "email"]

    def get_messages(self) -> list[Any]:
        link = {"target_link_uri": self.get_target_link_uri(), "label": _NAME}
        if not self.is_canvas:
            return [link | {"type": "LtiDeepLinkingRequest"}]
        return [link | {"type": kind, "placements": [place]} for place, kind in _CANVAS_PLACEMENTS.items()]

    def lti_registration_data(self) -> dict[str, Any]:
        data = super().lti_registration_data()
        # Without this Canvas sends no names.
        data[_TOOL]["https://canvas.instructure.com/lti/privacy_level"] = "public"
        return data

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> dict[str, str]:
        deployment = openid_registration[_TOOL].get("deployment_id") or openid_registration.get(
            "deployment_id"
        )
        # For Canvas the token URL is the audience, as it is when its details are pasted.
        audience = "" if self.is_canvas else openid_configuration.get("authorization_server")
        return {
            "issuer": openid_configuration["issuer"],
            "client_id": openid_registration["client_id"],
            "deployments": deployment or "",
            "login_url": openid_configuration["authorization_endpoint"],
            "token_url": openid_configuration["token_endpoint"],
            "key_set_url": openid_configuration["jwks_uri"],
            "token_audience": audience or "",
        }
