"""OpenID Connect's code flow with PKCE, by mozilla-django-oidc. This is loaded only where it is set up.

The library joins accounts by email, and checks neither a token's issuer nor its audience. Both are replaced.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import jwt
import requests
from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from mozilla_django_oidc.auth import OIDCAuthenticationBackend

from authoring.models import User
from authoring.services.provider_accounts import provider
from scoring import InputError

_CLOCK_SKEW_SECONDS = 120
# Half of the web server's threads, so that a slow provider leaves the rest to the other pages.
_callers = threading.BoundedSemaphore(4)

logger = logging.getLogger(__name__)

Claims = dict[str, Any]
AccountFor = Callable[[str, Callable[[], Claims]], User]


class ProviderFailed(Exception):
    """Its message is for the person who was signing in."""


@contextmanager
def calling_the_provider() -> Iterator[None]:
    name = provider().name
    if not _callers.acquire(timeout=1):
        raise ProviderFailed(f"Many people are waiting for {name}.")
    try:
        yield
    except (requests.ConnectionError, requests.Timeout) as error:
        logger.warning("The sign-in provider did not answer (%s).", type(error).__name__)
        raise ProviderFailed(f"{name} is not answering.") from error
    except requests.HTTPError as error:
        reply: Any = error.response
        logger.warning("The sign-in provider answered %s at %s.", reply.status_code, reply.url)
        if reply.status_code == 429 or reply.status_code >= 500:
            raise ProviderFailed(f"{name} is too busy, or out of order.") from error
        raise ProviderFailed(f"{name} refused this server. Its settings may be wrong.") from error
    except (jwt.PyJWTError, SuspiciousOperation, requests.RequestException, KeyError) as error:
        logger.warning("The sign-in provider's answer was refused (%s).", type(error).__name__)
        raise ProviderFailed(f"The answer from {name} could not be trusted.") from error
    finally:
        _callers.release()


def discover() -> dict[str, Any]:
    """Asked for at each step, so that nobody is sent to a provider that is down."""
    address = f"{provider().issuer.rstrip('/')}/.well-known/openid-configuration"
    reply = requests.get(address, timeout=settings.OIDC_TIMEOUT)
    reply.raise_for_status()
    metadata: dict[str, Any] = reply.json()
    if metadata["issuer"] != provider().issuer:
        logger.error(
            "RUBRICATE_OIDC_ISSUER is not the issuer that the provider gives: %r.", metadata["issuer"]
        )
        raise ProviderFailed(f"This server's settings for {provider().name} are wrong.")
    return metadata


class Backend(OIDCAuthenticationBackend):  # type: ignore[misc]
    def __init__(self) -> None:
        """Django makes one for each password that fails too, so the provider is not asked anything yet."""

    def authenticate(self, request: Any, *, nonce: str, code_verifier: str) -> User:
        """The request's `account_for` turns a subject, and a way to ask for its claims, into an account."""
        self.metadata = discover()
        super().__init__()
        user: User = super().authenticate(request, nonce=nonce, code_verifier=code_verifier)
        return user

    def get_settings(self, name: str, *default: Any) -> Any:
        methods = self.metadata.get("token_endpoint_auth_methods_supported", [])
        discovered = {
            "OIDC_OP_TOKEN_ENDPOINT": self.metadata["token_endpoint"],
            "OIDC_OP_USER_ENDPOINT": self.metadata.get("userinfo_endpoint"),
            "OIDC_OP_JWKS_ENDPOINT": self.metadata["jwks_uri"],
            "OIDC_TOKEN_USE_BASIC_AUTH": "client_secret_post" not in methods,
        }
        return discovered[name] if name in discovered else super().get_settings(name, *default)

    def get_payload_data(self, token: str, key: Any) -> Claims:
        return jwt.decode(
            token,
            key,
            algorithms=[settings.OIDC_RP_SIGN_ALGO],
            issuer=provider().issuer,
            audience=provider().client_id,
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["sub", "exp", "iat"]},
        )

    def get_or_create_user(self, access_token: str, id_token: str, payload: Claims) -> User:
        def claims() -> Claims:
            if "email" in payload or not self.OIDC_OP_USER_ENDPOINT:
                return payload
            told: Claims = self.get_userinfo(access_token, id_token, payload)
            return told if told.get("sub") == payload["sub"] else payload

        account_for: AccountFor = self.request.account_for
        user = account_for(payload["sub"], claims)
        if not user.is_active:
            raise InputError("Your account here is switched off. Ask a site admin.")
        return user
