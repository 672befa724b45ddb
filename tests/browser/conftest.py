"""Chromium, and one real `rubricate start` that all browser tests share, each in a project of its own."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from authoring.models import Membership, SchoolClass
from authoring.models.language_model import LanguageModel
from benchmarks.harness import site as harness
from tests.browser.waiting import patient
from tests.deployment.gates import gate_variables
from tests.endpoints import fake  # noqa: F401
from tests.programs import needed
from tests.projects import demo_item, item, project, users  # noqa: F401


def _program(*names):
    found = map(shutil.which, (*names, "chromium", "chromium-browser", "google-chrome", "chrome"))
    return needed(next(filter(None, found), None), "Chromium")


@pytest.fixture(scope="session")
def chromium():
    """The whole browser, which has a user's settings."""
    return _program()


@pytest.fixture(scope="package")
def browser():
    """Playwright's event loop is running for as long as this lives, so it must not outlive these tests."""
    # The same engine with no window around it, for a quarter of the processor time.
    program = _program("chromium-headless-shell")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="package")
def shared_site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with harness.Site(folder, **gate_variables(folder)) as site:
        site.serve()
        yield site


@pytest.fixture
def site(shared_site):
    return shared_site


@pytest.fixture
def database(site, django_db_blocker):
    with django_db_blocker.unblock(), site.connected():
        # Tests share their users and the site's settings, which must show nothing of an earlier test.
        for table in (Membership, SchoolClass.teachers.through, LanguageModel):
            table.objects.all().delete()
        yield


@pytest.fixture
def wait_for_jobs(database):
    return harness.wait_for_jobs


@pytest.fixture
def open_page(browser):
    """Opens pages in fresh browser profiles. A script error, a policy breach or a 500 fails the test."""
    faults = []

    def note_console(message):
        # Chromium logs every 4xx reply, which is how a page refuses bad input.
        if message.type == "error" and "status of 4" not in message.text and "Code 4" not in message.text:
            faults.append(message.text)

    def open_page(base_url, **options):
        context = contexts.enter_context(browser.new_context(base_url=base_url, **options))
        page = patient(context).new_page()
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        return page

    with ExitStack() as contexts:
        yield open_page
        assert not faults


@pytest.fixture
def page_as(open_page, site, users):
    """`page_as("teacher")` is a signed-in page, and `page_as(None)` a visitor's."""

    def sign_in(name, **options):
        page = open_page(site.url, **options)
        if name:
            cookie, value = harness.session_cookie(users[name])
            page.context.add_cookies([{"name": cookie, "value": value, "url": site.url}])
        return page

    return sign_in
