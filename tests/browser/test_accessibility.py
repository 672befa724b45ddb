"""axe-core finds nothing on any page, empty, full or failing. A new page fails here until it is visited."""

from contextlib import contextmanager

import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from authoring.models import Item, Job, Project, Run, User
from authoring.services.invitations import invite
from authoring.services.practice import open_practice
from authoring.services.publishing import publish
from authoring.services.samples import start_sample
from authoring.services.scorings import start_scoring
from authoring.services.training import start_training
from tests.app.core.test_access import ALLOWED
from tests.browser import student_tour
from tests.browser.auditing import Auditor
from tests.browser.test_files import choose_file
from tests.browser.test_setup import audit_setup
from tests.browser.test_teacher import audit_grading

NOT_PAGES = {
    "health",
    "picture",
    "download",
    "export_regexes",
    "export_model",
    "report_data",
    "scheme_export",
    "assignment_grade",
    "grade_ready",
    "question_grade_ready",
    "student_links_download",
    "class_export",
    "assignment_export",
    "upload_export",
    "lti_jwks",
    "lti_config",
}
# These need an LMS, so test_lms.py audits them.
LMS_PAGES = {"platforms", "lti_register", "lti_login", "lms_choose", "lms_grades"}
# And these an endpoint, so test_language_model.py does.
ASKING_PAGES = {"site_language_model", "language_model", "grade_ask", "question_grade_ask"}
PAGES = {route for route, who in ALLOWED.items() if who["get"]} - NOT_PAGES - LMS_PAGES - ASKING_PAGES


@pytest.fixture
def auditor():
    return Auditor()


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_the_audit_finds_what_is_wrong(page_as, auditor):
    page = auditor.watch(page_as(None))
    page.goto(reverse("login"))
    page.evaluate(
        "document.querySelector('label').remove(); document.querySelector('h1').style.width = '999px'"
    )
    auditor.check(page)
    assert any("label (critical)" in finding for finding in auditor.findings)
    assert any("scrolls sideways" in finding for finding in auditor.findings)


def test_every_page(page_as, auditor, users, item, demo_item, wait_for_jobs):
    users["site"] = User.objects.create_superuser("site-auditor")
    admin, visitor = users["admin"], auditor.watch(page_as(None))
    page = auditor.watch(page_as("admin"))
    # A name with nowhere to break must not widen any page.
    demo_item.name = "Unit_4_question_12_condensation_on_a_cold_can_final_version"
    demo_item.save()
    # The worker trains meanwhile.
    [first] = start_training(items=[demo_item], actor=admin, recipe="patterns")
    accounts(auditor, auditor.watch(page_as("site")), visitor, users, item.project)
    reviewer = auditor.watch(page_as("reviewer"))
    auditor.visit(reviewer, "tokens", item.project_id, ready="text=That is not open to you")
    empty(auditor, page, users, item)
    files(auditor, page, item)
    wait_for_jobs()
    workbench(auditor, page, demo_item)

    [run] = start_training(items=[demo_item], actor=admin, recipe="patterns")
    wait_for_jobs()
    run.refresh_from_db()
    publish(run=run, actor=admin, reason="It is a test.")
    demo_item.refresh_from_db()
    start_scoring(item=demo_item, actor=admin, percent=25)
    wait_for_jobs()
    reports(auditor, page, first, run)
    start_sample(run=run, size=50, actor=admin)
    wait_for_jobs()
    blind_sample(auditor, page, run)
    classroom(auditor, page, visitor, demo_item, admin)
    audit_grading(auditor, page, item.project)
    student_tour.tour(auditor, page, visitor, demo_item, admin)
    jobs(auditor, page, item)
    audit_setup(auditor, page)

    assert not auditor.findings, "\n".join(auditor.findings)
    assert not PAGES - auditor.routes


def accounts(auditor, page, visitor, users, project):
    auditor.visit(visitor, "login")
    visitor.get_by_label("Username").fill("nobody")
    visitor.get_by_label("Password").fill("a wrong one")
    press(visitor, "Sign in")
    auditor.check(visitor, ".notice.bad")
    for _ in range(settings.AXES_FAILURE_LIMIT - 1):
        visitor.get_by_label("Password").fill("a wrong one")
        with visitor.expect_navigation():
            press(visitor, "Sign in")
    auditor.check(visitor, "h1:text('Too many tries')")
    auditor.visit(visitor, "password_reset")
    visitor.goto(invite(actor=users["admin"], project=project, role="teacher"))
    visitor.get_by_label("Username").fill("no spaces")
    for field in visitor.get_by_label("Password").all():
        field.fill("123")
    press(visitor, "Create account")
    auditor.check(visitor, ".errorlist")

    for route in (
        "projects",
        "project_new",
        "account",
        "password_change",
        "site_audit",
        "api_docs",
        "accounts",
    ):
        auditor.visit(page, route)
    press(page, "Password link")
    auditor.check(page, "#link")
    visitor.goto(page.get_by_label("The link").input_value())
    auditor.check(visitor, "[type=password]")
    auditor.visit(page, "project", project.pk, ready=".empty")


def empty(auditor, page, users, item):
    project = Project.objects.create(name="Nothing yet")
    project.memberships.create(user=users["admin"], role="admin")
    for route in ("project", "project_models", "project_review", "todo", "imports", "exports", "tokens"):
        auditor.visit(page, route, project.pk, ready=".empty")
    for route in ("responses", "runs", "scoring", "practice"):
        auditor.visit(page, route, item.pk, ready=".empty")
    auditor.visit(page, "grade", item.pk, ready="text=No responses to grade")
    auditor.visit(page, "item_edit", item.pk)

    page.goto(reverse("tokens", args=[project.pk]))
    page.get_by_label("What will use it?").fill("The gradebook")
    press(page, "Make a token")
    auditor.check(page, "#secret")
    page.goto(reverse("members", args=[item.project_id]))
    press(page, "Make a link")
    auditor.check(page, "#link")
    auditor.visit(page, "project_settings", item.project_id, query="?student=1")


def files(auditor, page, item):
    auditor.visit(page, "item_new", item.project_id)
    page.get_by_label("Or paste it").fill("Question: Why does ice float?\n\nKey ideas:\n- Ice is less dense.")
    press(page, "Read it")
    auditor.check(page, ".read-parts")
    page.goto(reverse("item_new", args=[item.project_id]))
    choose_file(
        page, "Upload it", "items.csv", b"item,prompt,rubric,max_score\nice,Why?,It is less dense.,2\n"
    )
    press(page, "Read it")
    auditor.check(page, ".decide")

    auditor.visit(page, "item_upload", item.pk)
    page.goto(reverse("import_new", args=[item.project_id]))
    press(page, "Preview")
    auditor.check(page, ".notice.bad")
    page.goto(reverse("import_new", args=[item.project_id]))
    auditor.check(page)
    choose_file(
        page, "A file of", "class.csv", b"item,response,score\npuddle,It dried.,1\npuddle,No.,9\nnew,Hot.,1\n"
    )
    press(page, "Preview")
    auditor.check(page, "#skip-problems")
    page.locator("#skip-problems").check()
    press(page, "Import 2 responses")
    auditor.check(page, "text=The wrong file?")
    auditor.visit(page, "imports", item.project_id)


def workbench(auditor, page, item):
    def panel(opener, ready="#panel footer"):
        opener.first.press("Enter")
        auditor.check(page, ready)
        page.keyboard.press("Escape")

    def button(name):
        return page.get_by_role("button", name=name)

    auditor.visit(page, "scheme_queue", item.pk, ready="#question")
    press(page, "Accept")
    expect(page.locator(".latest")).to_be_visible()
    page.goto(reverse("scheme", args=[item.pk]))
    page.get_by_label("Try a response").fill("Watter vapor in the air cools and condenses.")
    page.locator("#idea-patterns > summary").click()
    auditor.check(page, "#tried .response")
    for opener in (button("Edit the idea"), button("Teach from this")):
        panel(opener)
    page.locator("#idea details.menu summary").click()
    panel(button("Compare as a value").or_(button("Edit the value")))
    # The focus is not on Reject, where one Enter too many would change the scheme.
    panel(page.locator("button.word"), "#panel .body:focus")
    panel(page.locator("g.tag"), "#panel nav")
    panel(page.locator("g.word"), "#panel .outcome")
    auditor.visit(page, "scheme", item.pk, ready="#offers")
    page.locator("#offers").scroll_into_view_if_needed()
    auditor.check(page, "#offers >> text=most in doubt")
    auditor.visit(page, "scheme_marking", item.pk, ready="#rules")
    for name in ("Edit the table", "Add a group", "Add a rule"):
        panel(button(name))
    auditor.visit(page, "scheme_patterns", item.pk, ready=".patterns")
    press(page, "Write a regex")
    page.locator("textarea.regex").fill("cool(s")
    auditor.check(page, "#outcome .bad")
    for route in ("scheme_responses", "scheme_history", "scheme_difference"):
        auditor.visit(page, route, item.pk, ready=".lined")


def reports(auditor, page, first, run):
    item = run.item
    auditor.visit(page, "scheme_changes", item.pk, ready=".lined")
    auditor.visit(page, "item", item.pk, ready="[aria-label='Check of the data'] table")
    for route in ("responses", "runs", "scoring", "referred"):
        auditor.visit(page, route, item.pk)
    for route in ("project", "project_models", "exports", "project_audit"):
        auditor.visit(page, route, item.project_id)
    auditor.visit(page, "report", first.pk, ready="text=is newer")
    for route in ("report", "compare"):
        auditor.visit(page, route, run.pk)
    auditor.visit(page, "response", item.responses.filter(human_score=None).first().pk, ready=".evidence")
    auditor.visit(page, "review", item.pk, query="?search=nothing+like+this", ready=".empty")
    auditor.visit(page, "project_review", item.project_id, ready="li.case:last-child .evidence")
    press(page, "Start reviewing")
    auditor.check(page, "main:has(.evidence):has(.records)")
    press(page, "The model is wrong")
    expect(page.get_by_role("button", name="Undo my last verdict")).to_be_visible()
    auditor.visit(page, "todo", item.project_id, ready=".records")

    # These are saved as files, with their styles inside.
    for route, key in (("report_file", run.pk), ("project_report_file", item.project_id)):
        html = page.request.get(reverse(route, args=[key])).text()
        page.goto("about:blank")
        page.set_content(html)
        auditor.check(page, ".printable")
        auditor.routes.add(route)


def blind_sample(auditor, page, run):
    auditor.visit(page, "blind", run.pk)
    press(page, "Give 1")
    auditor.check(page, "text=You gave the one before")
    auditor.visit(page, "blind", run.pk, query="?correct", ready=".records")
    auditor.visit(page, "report", run.pk, ready="text=Give it up")
    # Grading suggests nothing for a sampled response, until the sample is finished or given up.
    sampled = run.blind_scores.filter(human_score=None).first().response_id
    auditor.visit(page, "grade", run.item_id, query=f"?show={sampled}", ready="#blind-title")
    page.goto(reverse("report", args=[run.pk]))
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Give it up")
    auditor.check(page, "text=sample was given up")


def classroom(auditor, page, student, item, actor):
    auditor.visit(page, "grade", item.pk, ready="#group")
    auditor.visit(page, "grade_summary", item.pk, ready=".bars")
    source = "The fox caught the rabbit at the river."
    restate = Item.objects.create(
        project=item.project, name="fox", kind="paraphrase", stimulus=source, min_score=1, max_score=6
    )
    for each, text in ((item, "Vapor in the air cools on the can."), (restate, "The rabbit caught the fox.")):
        student.goto(reverse("practise", args=[open_practice(item=each, actor=actor).token]))
        student.get_by_label("Your answer").fill(text)
        press(student, "Check my answer")
        auditor.check(student, "#result .card")
    auditor.visit(page, "practice", item.pk, ready=".records")


def jobs(auditor, page, item):
    with running(item) as run:
        for route, key, poll in (
            ("run", run.pk, "/jobs/*/"),
            ("project_models", item.project_id, "/jobs/?*"),
        ):
            with page.expect_response(f"**{poll}"):
                page.goto(reverse(route, args=[key]))
            auditor.check(page, "progress")
    auditor.visit(page, "run", run.pk, ready=".notice.bad")


@contextmanager
def running(item):
    """A run that no worker has, so that it stays as it is. It fails at the end of the block."""
    job = Job.objects.create(
        project=item.project, item=item, title="Training", action="train", queue="long", state="running"
    )
    try:
        yield Run.objects.create(item=item, job=job, recipe="full")
    finally:
        Job.objects.filter(pk=job.pk).update(state="failed", error="The disk is full.")
