"""Findings in a real browser: a reviewer's key press, and the workbench's offers."""

from django.urls import reverse
from playwright.sync_api import expect

from authoring.models import Response, Run
from authoring.services.publishing import publish
from authoring.services.scorings import start_scoring
from authoring.services.training import start_training
from authoring.services.workbenches import current_scheme
from tests.browser.auditing import Auditor


def test_one_key_marks_an_idea_in_review(page_as, item, users, wait_for_jobs):
    Response.objects.create(item=item, text="The water heats the sun. The water evaporates into the air.")
    start_training(items=[item], actor=users["admin"])
    wait_for_jobs()
    publish(run=Run.objects.get(item=item), actor=users["admin"], reason="A trial.")
    start_scoring(item=item, actor=users["admin"], percent=100)
    wait_for_jobs()
    auditor = Auditor()
    page = auditor.watch(page_as("reviewer"))
    auditor.visit(page, "referred", item.pk, ready="#findings .finding")
    first = page.locator("#findings .finding").first
    expect(first).to_contain_text("Contradicted")
    page.keyboard.press("a")
    expect(first).to_contain_text("Decided by a teacher’s mark")
    expect(first).to_contain_text("✓ Stated")
    page.keyboard.press("a")
    expect(first).to_contain_text("Not stated")
    assert [mark.expresses for mark in current_scheme(item).marks] == [False]
    assert not auditor.findings


def test_an_offer_opens_its_edit_and_settles_the_disagreement(page_as, item):
    Response.objects.create(item=item, text="The water heats the sun.")
    page = page_as("teacher")
    page.goto(reverse("scheme", args=[item.pk]))
    page.locator("#try-text").fill("The sun warms the water, but it does not evaporate into the air.")
    expect(page.locator("#tried")).to_contain_text("Contradicted")
    page.locator("#offers").scroll_into_view_if_needed()
    offer = page.get_by_role("button", name="Require the order of its words")
    expect(offer).to_be_visible()
    offer.click()
    page.locator("#panel").get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Undo").first).to_be_visible()
    page.locator("#offers").scroll_into_view_if_needed()
    expect(page.locator("#offers")).to_contain_text("The patterns and the meaning agree")
