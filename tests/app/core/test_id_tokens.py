"""The ID tokens that a good provider never sends. Round trips are among the browser's tests."""

import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.urls import NoReverseMatch, reverse
from jwt.algorithms import RSAAlgorithm

from authoring import oidc
from authoring.environment import Provider, read_environment
from scoring import InputError

ISSUER = "https://id.example.org"
_PAIR, _OTHER = (rsa.generate_private_key(65537, 2048) for _ in range(2))
KEY, PUBLIC_KEY, OTHER_KEY = (
    jwt.PyJWK(RSAAlgorithm.to_jwk(key, as_dict=True)) for key in (_PAIR, _PAIR.public_key(), _OTHER)
)


@pytest.fixture
def verify(settings):
    settings.OIDC = Provider("School ID", ISSUER, "ours", "a secret", frozenset())
    backend = oidc.Backend()
    backend.metadata = {"token_endpoint": "", "jwks_uri": ""}
    backend.OIDC_RP_SIGN_ALGO, backend.OIDC_RP_IDP_SIGN_KEY = "RS256", PUBLIC_KEY

    def verify(key=KEY, algorithm="RS256", lasts=300, **changes):
        now = int(time.time())
        claims = {"iss": ISSUER, "aud": "ours", "sub": "7", "nonce": "n", "iat": now + 30, "exp": now + lasts}
        token = jwt.encode(
            {name: value for name, value in (claims | changes).items() if value}, key, algorithm
        )
        with oidc.calling_the_provider():
            return backend.verify_token(token, nonce="n")

    return verify


def test_a_token_from_a_clock_that_is_a_little_ahead_is_taken(verify):
    assert verify()["sub"] == "7"


@pytest.mark.parametrize(
    "changes",
    [
        {"iss": "https://id.example.org/other-realm"},
        {"aud": "another client"},
        {"nonce": "another sign-in"},
        {"nonce": None},
        {"sub": None},
        {"exp": None},
        {"lasts": -600},
        {"key": OTHER_KEY},
        {"key": None, "algorithm": "none"},
        {"key": jwt.PyJWK({"kty": "oct", "k": "A" * 43}), "algorithm": "HS256"},
    ],
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(verify, changes):
    with pytest.raises(oidc.ProviderFailed, match="could not be trusted"):
        verify(**changes)


@pytest.mark.parametrize(
    ("issuer", "domains", "said"),
    [("http://id.example.org", "", "https"), ("https://accounts.google.com", "*", "everyone")],
)
def test_an_unsafe_provider_stops_start_up(monkeypatch, issuer, domains, said):
    for name, value in {"ISSUER": issuer, "CLIENT_ID": "a", "CLIENT_SECRET": "b", "DOMAINS": domains}.items():
        monkeypatch.setenv(f"RUBRICATE_OIDC_{name}", value)
    with pytest.raises(InputError, match=said):
        read_environment()


def test_there_is_no_single_sign_on_unless_it_is_set_up(db, client):
    assert "Sign in with" not in client.get("/sign-in/").text
    with pytest.raises(NoReverseMatch):
        reverse("provider_callback")
