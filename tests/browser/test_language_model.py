"""The language model in a real browser, with a real worker: from naming it to grading and drafts."""

from django.urls import reverse
from playwright.sync_api import expect

from authoring.models import Response, Run, User
from authoring.services.language_model.endpoints import (
    change_site_settings,
    endpoint_of,
    endpoint_version,
    site_settings,
    turn_on,
)
from authoring.services.publishing import publish
from authoring.services.scorings import start_scoring
from authoring.services.training import start_training
from tests.browser.auditing import Auditor
from tests.deployment.classroom import add_responses
from tests.endpoints import completion, saying
from tests.quizzes import make_class, make_quiz

DRAFTS = {
    "ideas": ["The vapour is a gas"],
    "misconceptions": ["The water stops existing"],
    "alternatives": [],
}


def test_from_naming_it_to_grading_with_it(fake, page_as, item, users):
    fake.reply = lambda asked: saying("stated")(asked) if "response" in asked else completion(DRAFTS)
    users["site"] = User.objects.create_superuser("site-model")
    auditor = Auditor()
    page = auditor.watch(page_as("site"))
    page.goto(reverse("site_language_model"))
    page.get_by_label("Address").fill(fake.url)
    page.get_by_label("Model").fill("small")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Test it").click()
    auditor.check(page, "text=answered a made-up response rightly")

    page = auditor.watch(page_as("admin"))
    page.goto(reverse("language_model", args=[item.project_id]))
    page.get_by_text("One whole message").click()
    auditor.check(page, "text=The language model is off")
    page.get_by_label("I have read").check()
    page.get_by_role("button", name="Turn it on").click()
    expect(page.get_by_role("heading", name="The language model is on")).to_be_visible()

    answers = [["The water turns into something we cannot see when it warms up."]]
    quiz = make_quiz(make_class(item.project, users["admin"]), [item], answers)
    page.goto(reverse("assignment_grade", args=[quiz.pk]))
    auditor.check(page, "text=1 response is in doubt")
    page.get_by_role("button", name="Ask the language model").dblclick()
    page.get_by_role("link", name="see them now").click()
    auditor.check(page, "text=settled the key ideas in doubt")
    assert fake.responses[1:] == answers[0]

    page.goto(reverse("scheme_queue", args=[item.pk]))
    page.get_by_role("button", name="Ask for drafts").click()
    auditor.check(page, "text=The vapour is a gas")
    page.get_by_role("button", name="Accept: The water stops existing").click()
    page.get_by_role("button", name="Add it").click()
    expect(page.locator("#panel")).to_be_hidden()
    page.goto(reverse("scheme_queue", args=[item.pk]))
    page.get_by_role("button", name="Reject: The vapour is a gas").click()
    expect(page.get_by_text("No draft is waiting")).to_be_visible()
    assert [edit.data["misconception"] for edit in item.edits.all()] == [True]
    assert not auditor.findings


def test_scoring_and_the_report_ask_after_the_count(fake, page_as, item, users, wait_for_jobs):
    change_site_settings(actor=users["admin"], url=fake.url, name="small", key="", forget_key=False)
    shown = endpoint_version(endpoint_of(site_settings()))
    turn_on(project=item.project, monthly_calls=None, shown=shown, actor=users["admin"])
    add_responses(item, scored=6)
    Response.objects.create(item=item, text="The water turns into something we cannot see when it warms up.")
    [run] = start_training(items=[item], actor=users["admin"], recipe="patterns")
    wait_for_jobs()
    publish(run=Run.objects.get(pk=run.pk), actor=users["admin"], reason="A trial.")
    start_scoring(item=item, actor=users["admin"])
    wait_for_jobs()
    auditor = Auditor()
    page = auditor.watch(page_as("admin"))
    auditor.visit(page, "scoring", item.pk, ready="h2:has-text('in doubt')")
    assert not fake.calls
    page.get_by_role("button", name="Ask the language model").click()
    expect(page.get_by_role("button", name="Change the budget")).to_be_visible()
    expect(page.locator("h2:has-text('in doubt')")).to_have_count(0)
    auditor.visit(page, "report", run.pk, ready="text=Would small help?")
    page.get_by_role("button", name="Ask, and train again").click()
    auditor.check(page, "text=With and without the language model")
    assert not auditor.findings
