"""The round trip through an LMS, in a Chromium that blocks third-party cookies."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from authoring.models import Attempt, Job, Response, User
from authoring.models.lms import GradeColumn, Platform
from authoring.services.assignments import add_question
from authoring.services.lms.platforms import add_platform, change_platform
from authoring.services.openings import open_quiz
from authoring.services.scores import give_score
from benchmarks.harness.site import Site, free_port, session_cookie, wait_for
from scoring.items import Item, Scale
from tests.browser.auditing import Auditor
from tests.browser.test_accessibility import LMS_PAGES
from tests.browser.waiting import patient
from tests.lms import Lms

WORKER = ("worker", "--queue=short", "--name=sender")
QUESTION = Item(id="puddle", prompt="Where does a puddle go?", rubric="It evaporates.", scale=Scale(0, 2))


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.serve("web")
        site.worker = site.launch(*WORKER)
        yield site


@pytest.fixture
def lms(site, database):
    with Lms(tool=site.url) as lms:
        yield lms
    Platform.objects.all().delete()


@pytest.fixture
def profile(browser, chromium, site, tmp_path):
    """Opens a browser whose settings block third-party cookies or, if `strict`, partitioned ones too."""
    opened = []

    def open_profile(strict=False):
        settings = {"cookie_controls_mode": 1}
        if strict:
            blocked = {f"{site.url},http://localhost:*": {"setting": 2}}
            settings["content_settings"] = {"exceptions": {"cookies": blocked}}
        folder = tmp_path / str(len(opened))
        (folder / "Default").mkdir(parents=True)
        (folder / "Default" / "Preferences").write_text(json.dumps({"profile": settings}))
        opened.append(
            browser.browser_type.launch_persistent_context(
                folder, executable_path=chromium, args=["--disable-gpu"]
            )
        )
        return patient(opened[-1]).pages[0]

    yield open_profile
    for context in opened:
        context.close()


def in_course(page, lms, address):
    page.goto(f"{lms.url}/course?{urlencode({'frame': address})}")
    return page.frame_locator("iframe")


def test_from_registering_to_a_regraded_quiz_in_the_gradebook(site, lms, profile, open_page):
    auditor, page = Auditor(), profile()
    admin = auditor.watch(open_page(site.url))
    name, value = session_cookie(User.objects.create_superuser("lms-admin"))
    admin.context.add_cookies([{"name": name, "value": value, "url": site.url}])
    auditor.visit(admin, "platforms")
    admin.get_by_label("Name").fill("School LMS")
    admin.get_by_label("Address").fill(lms.url)
    admin.get_by_role("button", name="Add", exact=True).click()
    admin.get_by_text("Or register by hand").click()
    auditor.check(admin, "details[open]")
    asked = urlencode({"openid_configuration": f"{lms.url}/configuration", "registration_token": "once"})
    registering = f"{admin.get_by_label('Registration link').input_value()}?{asked}"
    admin.goto(registering)
    auditor.check(admin)
    frame = in_course(page, lms, registering)
    frame.get_by_role("button", name="Register").click()
    frame.get_by_role("button", name="Close").click()
    expect(page).to_have_title("org.imsglobal.lti.close")

    # Another web process begins each launch than the one that finishes it.
    port = free_port()
    site.launch("web", f"--port={port}", RUBRICATE_URL=site.url).printed("(running) at")
    lms.registration.set_oidc_login_url(f"http://127.0.0.1:{port}/lti/login")

    frame = in_course(page, lms, lms.login_url("t1", "choose"))
    frame.get_by_label("Title").fill("Water")
    frame.get_by_role("button", name="Make it").click()
    expect(frame.get_by_role("heading", name="Added link-1")).to_be_visible()
    quiz = GradeColumn.objects.get().assignment
    teacher = quiz.school_class.teachers.get()
    add_question(assignment=quiz, item=QUESTION, actor=teacher)
    open_quiz(assignment=quiz, actor=teacher)
    wait_for(lambda: quiz.school_class.students.count() == 3, "the roster")

    frame = in_course(page, lms, lms.login_url("s1", "link-1"))
    frame.get_by_label("Your answer").fill("It evaporates.")
    page.on("dialog", lambda dialog: dialog.accept())
    frame.get_by_role("button", name="Hand in").click()
    response = wait_for(Response.objects.filter(attempt__source=Attempt.Source.LTI).first, "her answer")
    give_score(responses=[response], score=1, source="grading", actor=teacher)

    lms.faults["scores"] = [(429, "", {"Retry-After": "3600"})]
    frame = in_course(page, lms, lms.login_url("t1", "link-1"))
    frame.get_by_role("link", name="Hand back").click()
    frame.get_by_role("button", name="Release").click()
    wait_for(GradeColumn.objects.filter(failures=1).exists, "the first try")
    site.worker.kill()
    assert not lms.scores
    Job.objects.filter(kind="lms_grades").update(not_before=None)  # The hour has passed.
    site.worker = site.launch(*WORKER)
    frame.get_by_role("link", name="Grades in School LMS").click()
    expect(frame.get_by_role("row", name="S1")).to_contain_text("1 of 2")
    assert lms.gradebook() == {"s1": (1, 2)}
    give_score(responses=[response], score=2, source="grading", actor=teacher)
    wait_for(lambda: lms.gradebook() == {"s1": (2, 2)}, "the regrade")
    frame = in_course(page, lms, lms.login_url("s1", "link-1"))
    expect(frame.get_by_role("main")).to_contain_text("2 of 2")

    # In a window of its own, where the auditor can see it.
    admin.goto(lms.login_url("t1", "choose"))
    auditor.check(admin, "text=A new assignment")
    auditor.visit(admin, "lms_grades", quiz.pk, ready="table")
    auditor.visit(admin, "roster", quiz.school_class_id, ready="text=Read it again")
    admin.goto(lms.login_url("t1", lifetime=-600))
    auditor.check(admin, "text=That launch has expired")
    # The page that a frame without cookies gets.
    offer = lms.login_url("t1") + "&step=cookies"
    admin.route("**/lti/login?*", lambda route: route.fulfill(response=admin.request.get(offer)))
    admin.goto(offer)
    auditor.check(admin, "text=Open in a new window")
    assert not auditor.findings, "\n".join(auditor.findings)
    assert not LMS_PAGES - auditor.routes


def test_a_frame_with_no_cookies_offers_a_window_and_only_the_lms_may_frame(site, lms, profile):
    admin = User.objects.create_superuser("lms-admin-2")
    platform = add_platform(name="Strict LMS", addresses=lms.url, actor=admin)
    change_platform(platform=platform, details=lms.details, actor=admin)
    page = profile(strict=True)
    frame = in_course(page, lms, lms.login_url("t1"))
    with page.expect_popup() as window:
        frame.get_by_role("link", name="Open in a new window").click()
    expect(window.value.get_by_role("heading", name="Science 8")).to_be_visible()

    def expect_blocked(host, address):
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.goto(f"http://{host}:{lms.server.server_port}/course?{urlencode({'frame': address})}")

    expect_blocked("127.0.0.1", lms.login_url("t1", lifetime=-600))
    expect_blocked("localhost", f"{site.url}/sign-in/")
