"""Round trips through oidc-provider. `npm ci` in the folder `provider` installs it."""

import re
import shutil
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from authoring.models import User
from authoring.services.invitations import invite
from benchmarks.harness.site import Process, Site
from benchmarks.harness.visitor import Visitor
from tests.browser.auditing import Auditor
from tests.browser.waiting import patient
from tests.programs import needed

FOLDER = Path(__file__).parent / "provider"
PASSWORD = "puddles dry slowly"


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    node = needed((FOLDER / "node_modules").is_dir() and shutil.which("node"), "oidc-provider")
    variables = {"CLIENT_ID": "rubricate", "CLIENT_SECRET": "a secret", "NAME": "School ID"}
    with Site(tmp_path_factory.mktemp("site")) as site:
        provider = Process([node, FOLDER / "provider.mjs"], site.folder / "id.log", {}, stdin=subprocess.PIPE)
        site.processes.append(provider)
        site.issuer = provider.printed(r"issuer (\S+)\n")
        variables |= {"ISSUER": site.issuer, "DOMAINS": "Staff.example"}
        site.serve("web", **{f"RUBRICATE_OIDC_{name}": value for name, value in variables.items()})
        provider.stdin.write(f"{site.url}/oidc/callback/\n".encode())
        provider.stdin.flush()
        provider.printed("(ready now)")
        yield site


@pytest.fixture
def fault(site):
    yield lambda path, kind: urlopen(f"{site.issuer}/fault?path={path}&kind={kind}").close()
    urlopen(f"{site.issuer}/fault").close()


@pytest.fixture
def audited():
    auditor = Auditor()
    yield auditor
    assert not auditor.findings


@pytest.fixture
def teacher(users):
    user = users["teacher"]
    user.email = "teacher@staff.example"
    user.password = PBKDF2PasswordHasher().encode(PASSWORD, "a salt of enough length for it")
    user.save()
    return user


def go_through(page, login, button="with School ID"):
    page.get_by_role("link", name=button).click()
    page.locator("[name=login]").fill(login)
    page.locator("[name=password]").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()


def sign_in(page, login, at="/account/"):
    page.goto(at)
    go_through(page, login)
    return page


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def test_an_invited_colleague_joins_and_comes_back_to_the_page_she_asked_for(
    page_as, project, users, audited
):
    page = audited.watch(page_as(None))
    page.goto(invite(actor=users["admin"], project=project, role="reviewer"))
    audited.check(page)
    with page.expect_request("**/oidc/callback/?*") as callback:
        go_through(page, "guest@elsewhere.example")
    shows(page, project.name)
    assert project.memberships.get(user__username="guest").role == "reviewer"

    page.context.clear_cookies()
    page.goto(callback.value.url)
    shows(page, "used already")
    audited.check(page)
    page.goto("/account/")
    audited.check(page)
    go_through(page, "guest@elsewhere.example")
    shows(page, "have no password here")
    audited.check(page)


def test_an_address_opens_nobodys_account_and_signing_in_grants_no_project(page_as, site, project, teacher):
    for stranger in ("?teacher@staff.example", "teacher@pupils.staff.example"):
        shows(sign_in(page_as(None), stranger), "No account here is connected")

    page = sign_in(page_as(None), "teacher@staff.example")
    shows(page, "signed in as teacher2")
    assert page.goto(project.get_absolute_url()).status == 404

    User.objects.filter(username="teacher2").update(is_active=False)
    shows(sign_in(page_as(None), "teacher@staff.example"), "switched off")


def test_an_account_is_connected_and_disconnected_with_its_password(page_as, teacher, audited):
    def confirm(password, button):
        page.goto("/account/")
        page.get_by_label("Confirm with your password").fill(password)
        page.get_by_role("button", name=button).click()

    page = audited.watch(page_as("teacher"))
    confirm("a wrong one", "Connect School ID")
    shows(page, "not your password")
    confirm(PASSWORD, "Connect School ID")
    audited.check(page)
    go_through(page, "hers@elsewhere.example", "Continue to School ID")
    shows(page, "You can sign in with School ID or with your password")
    audited.check(page)
    shows(sign_in(page_as(None), "hers@elsewhere.example"), "signed in as teacher.")

    confirm(PASSWORD, "Disconnect School ID")
    shows(page, "Connect your School ID account")
    shows(sign_in(page_as(None), "hers@elsewhere.example"), "No account here is connected")


def test_cancelling_at_the_provider_leaves_the_invitation(page_as, project, users):
    page = page_as(None)
    page.goto(invite(actor=users["admin"], project=project, role="teacher"))
    page.get_by_role("link", name="with School ID").click()
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="Try again").click()
    shows(page, f"Join {project.name}")


@pytest.mark.parametrize(
    ("path", "kind", "said"),
    [("/token", "slow", "not answering"), ("/jwks", "down", "not answering"), ("/me", "busy", "too busy")],
)
def test_a_provider_that_fails_half_way_signs_nobody_in(browser, site, database, fault, path, kind, said):
    fault(path, kind)
    # Not `page_as`, for which a reply of 502 is a fault.
    with browser.new_context(base_url=site.url) as context:
        page = sign_in(patient(context).new_page(), "unlucky@staff.example")
        shows(page, said)
        page.goto("/account/")
        expect(page).to_have_url(re.compile("/sign-in/"))
    assert not User.objects.filter(username="unlucky").exists()


def test_passwords_work_while_the_provider_is_down(site, teacher, fault):
    fault("/.well-known/openid-configuration", "down")
    visitor = Visitor(site.url)
    refusal = visitor.get("/oidc/start/")
    assert (refusal.status, "School ID is not answering" in refusal.text) == (502, True)
    tries = [{"username": "teacher", "password": password} for password in ("a wrong one", PASSWORD)]
    assert [visitor.post("/sign-in/", each).status for each in tries] == [200, 302]


def test_only_someone_signed_in_may_connect_or_disconnect(site, database):
    for path in ("/account/connect/", "/account/disconnect/"):
        assert Visitor(site.url).post(path).location.startswith("/sign-in/")
