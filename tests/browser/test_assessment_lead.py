"""From scored samples to a result that can be defended, through the real worker."""

import re

from playwright.sync_api import expect

from authoring.models.review import Verdict
from authoring.services.demo import demo_items, load_demo_item
from authoring.services.referrals import Tally, tallies
from tests.browser.waiting import ready


def press(page, key):
    ready(page)
    with page.expect_navigation():
        page.keyboard.press(key)


def test_an_assessment_lead_trains_reviews_publishes_and_scores(page_as, project, demo_item):
    load_demo_item(project, demo_items()["pond"])
    page = page_as("admin")

    def click(name, role="link"):
        page.get_by_role(role, name=name).first.click()

    def publish():
        if (reason := page.get_by_label("Why publish")).count():
            reason.fill("People will review the least confident")
        click("Publish", "button")
        expect(page.get_by_text("now scores this item")).to_be_visible()

    # Check the data, train everything, and read a report.
    page.goto(demo_item.get_absolute_url())
    expect(page.get_by_text("Every score has enough examples")).to_be_visible()
    page.goto(project.get_absolute_url())
    click("Models")
    click("Train all items", "button")
    expect(page.get_by_role("link", name=re.compile(r"^Run \d+"))).to_have_count(2)
    first = demo_item.runs.get()
    click(f"Run {first.pk}")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text(f"{first.qwk:.3f}")
    page.locator(".matrix .same a").last.click()
    expect(page.locator("mark.found").first).to_be_visible()
    page.go_back()
    publish()

    # A reviewer settles misscored responses by keyboard.
    reviewer = page_as("reviewer")
    reviewer.goto(f"/items/{demo_item.pk}/review/")
    reviewer.get_by_role("button", name="Start reviewing").click()
    expect(reviewer.get_by_role("list", name="Key ideas")).to_be_visible()
    for key in "muz":
        press(reviewer, key)
    press(reviewer, reviewer.locator(".score-button").first.inner_text())
    assert list(Verdict.objects.filter(run=first).order_by("pk").values_list("kind", flat=True)) == [
        "model_wrong",
        "rater_wrong",
    ]
    click("Review")
    click("To-do list")
    expect(page.get_by_text("Mend the scheme")).to_be_visible()

    # Retrain what changed, compare, publish, and think better of it.
    click("Models")
    expect(page.get_by_text("1 new or changed score")).to_be_visible()
    click("Train 1 new or changed item", "button")
    expect(page.get_by_text("Older")).to_be_visible()
    click(f"Run {demo_item.runs.latest('pk').pk}")
    expect(page.get_by_text("These figures are optimistic")).to_be_visible()
    click("Compare with run")
    expect(page.get_by_text("Responses in both")).to_be_visible()
    page.go_back()
    publish()
    click("Runs")
    expect(page.get_by_role("img", name="QWK of each run")).to_be_visible()
    click(f"Roll back to run {first.pk}", "button")

    # Score the rest under a budget, and have a person finish it.
    page.locator(".doors summary", has_text="More").click()
    click("Score with the model")
    page.get_by_role("radio", name=re.compile("^25%")).check()
    expect(page.locator(".budgets p:visible")).to_have_text(re.compile("Review 25% .* agreement rises"))
    click("Score 20 responses", "button")
    click("Score those waiting")
    expect(page.get_by_role("heading", name="Score this response")).to_be_visible()
    for _ in range(waiting := tallies([demo_item])[demo_item.pk].waiting):
        press(page, "1")
    expect(page.get_by_role("heading", name="Where the 150 responses stand")).to_be_visible()
    assert waiting >= 5
    assert tallies([demo_item])[demo_item.pk] == Tally(150, 130 + waiting, 20 - waiting, 0, 0)

    page.goto(f"/responses/{demo_item.responses.filter(human_score=None).first().pk}/")
    expect(page.get_by_text(f"As the model of run {first.pk} read it")).to_be_visible()
    page.goto(f"/projects/{project.pk}/models/")
    with page.expect_download() as download:
        click("Printable report")
    assert "<h2>pond, scored 0-2</h2>" in download.value.path().read_text("utf-8")
