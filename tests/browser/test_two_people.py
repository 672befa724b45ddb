"""Keys and clicks that must not give a score twice, and two people at one class."""

from datetime import timedelta

import msgspec
import pytest
from django.utils import timezone
from playwright.sync_api import expect

from authoring.models import Item, Project, Response, Run
from scoring.evaluation import evaluate
from tests.browser.auditing import Auditor
from tests.browser.waiting import ready, ready_to_grade

TEXTS = ["The sun heats the water.", "A dog drank all of it.", "idk"]


@pytest.fixture
def grading(item, page_as):
    Response.objects.bulk_create(Response(item=item, text=text) for text in TEXTS)

    def open_as(name, **scale):
        Item.objects.filter(pk=item.pk).update(**scale)
        page = page_as(name, viewport={"width": 1280, "height": 800})
        page.goto(f"/items/{item.pk}/grade/")
        graded(page, 0)
        return page

    return open_as


def graded(page, count):
    expect(page.get_by_text(f"{count} of 3 graded")).to_be_visible()
    ready_to_grade(page)


def type_at_once(page, keys):
    """A digit waits only half a second for the next key, which a busy machine may take to send it."""
    page.evaluate(
        """(keys) => keys.forEach((key) => document.activeElement.dispatchEvent(
            new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true })
        ))""",
        list(keys),
    )


def given(item):
    return sorted(item.responses.exclude(human_score=None).values_list("human_score", flat=True))


def test_a_score_of_several_keys_goes_to_one_group(grading, item):
    page = grading("teacher", max_score=10, step=0.5)
    page.keyboard.type("11\n")
    expect(page.get_by_text("Type a score from 0 to 10, in steps of 0.5.")).to_be_visible()
    for count, typed in enumerate(["10", "3,5"], 1):
        page.keyboard.type(f"{typed}\n", delay=150)
        graded(page, count)
    assert given(item) == [3.5, 10]


def test_a_number_off_the_scale_or_a_double_click_does_not_score_the_next_group(grading, item):
    page = grading("teacher", max_score=5)
    for typed in ("10", "3.5"):
        type_at_once(page, typed)
        expect(page.get_by_text(f"No score was given: {typed} is not")).to_be_visible()
    assert given(item) == []
    type_at_once(page, ["3", "Enter"])
    graded(page, 1)
    page.get_by_role("button", name="Score 1").dblclick(delay=150)
    graded(page, 2)
    assert given(item) == [1, 3]


def test_the_end_of_a_slowly_typed_number_does_not_score_the_next_group(grading, item):
    page, now = grading("teacher", max_score=5), timezone.now()
    page.clock.set_fixed_time(now)
    page.keyboard.press("1")
    graded(page, 1)
    page.keyboard.press("0")
    expect(page.get_by_text("10 is not on this scale. The one before was given 1")).to_be_visible()
    assert given(item) == [1]
    page.keyboard.press("1")
    graded(page, 2)
    page.clock.set_fixed_time(now + timedelta(seconds=2))
    page.keyboard.press("0")
    graded(page, 3)
    assert given(item) == [0, 1, 1]


def test_a_conflict_keeps_her_comment_in_sight_and_can_be_overruled(grading, item):
    mine, hers = grading("teacher"), grading("admin")
    hers.keyboard.press("2")
    graded(hers, 1)
    mine.set_viewport_size({"width": 1280, "height": 620})
    box = mine.get_by_label("Comment (optional)")
    at = box.bounding_box()
    assert (
        mine.evaluate("at => document.elementFromPoint(at.x + 9, at.y + at.height - 3).id", at) == "comment"
    )
    box.fill("Say more.")
    mine.get_by_role("button", name="Score 1").click()
    expect(mine.locator(".conflict")).to_contain_text("admin gave 2")
    expect(box).to_have_value("Say more.")
    assert given(item) == [2]
    mine.get_by_role("button", name="Save mine").click()
    graded(mine, 1)
    assert given(item) == [1]
    assert item.responses.get(human_score=1).human_scores.last().comment == "Say more."


def test_a_double_click_on_create_makes_one(page_as):
    page = page_as("teacher")
    page.goto("/projects/new/")
    page.get_by_label("Name").fill("Made once")
    page.locator("main form button").dblclick()
    expect(page.get_by_text("No items yet")).to_be_visible()
    assert Project.objects.filter(name="Made once").count() == 1


def test_two_rubrics_are_merged_by_hand(item, page_as):
    auditor = Auditor()
    mine, hers = auditor.watch(page_as("admin")), page_as("developer")
    for page, rubric in ((mine, "The puddle dries."), (hers, "The water evaporates.")):
        page.goto(f"/items/{item.pk}/edit/")
        page.get_by_label("Rubric").fill(rubric)
    mine.get_by_label("Prompt").fill("Where did it go?\nSay why.")
    hers.get_by_role("button", name="Save").click()
    expect(hers.get_by_text("The item is saved")).to_be_visible()
    mine.get_by_role("button", name="Save").click()
    auditor.check(mine, "text=The water evaporates.")
    assert not auditor.findings
    mine.get_by_label("Yours").fill("It dries, or evaporates.")
    mine.get_by_role("button", name="Save mine").click()
    expect(mine.get_by_text("The item is saved")).to_be_visible()
    item.refresh_from_db()
    assert (item.prompt, item.rubric) == ("Where did it go?\nSay why.", "It dries, or evaporates.")


def blind_sample(item):
    """The address at which a new sample is scored."""
    report = msgspec.to_builtins(evaluate(item.scale, [], []))
    run = Run.objects.create(item=item, finished_at=timezone.now(), report=report)
    for text in TEXTS:
        run.blind_scores.create(response=item.responses.create(text=text), machine_score=1)
    return f"/runs/{run.pk}/sample/score/"


def test_a_slowly_typed_number_is_known_on_the_page_that_its_first_digit_loaded(item, page_as):
    page = page_as("reviewer")
    page.clock.set_fixed_time(timezone.now())
    page.goto(blind_sample(item))
    with page.expect_navigation():
        page.keyboard.press("1")
    page.keyboard.press("0")
    expect(page.get_by_text("10 is not on this scale")).to_be_visible()
    assert given(item) == [1]


def test_a_blind_score_of_two_digits_is_one_score_and_can_be_corrected(item, page_as):
    item.max_score = 10
    item.save()
    page = page_as("reviewer")
    page.goto(blind_sample(item))
    page.keyboard.type("10\n", delay=150)
    expect(page.get_by_text("You gave the one before 10")).to_be_visible()
    page.get_by_role("link", name="Change that").click()
    expect(page.get_by_text("correct its score of 10")).to_be_visible()
    ready(page)
    page.keyboard.type("7\n")
    expect(page.get_by_text("You gave the one before 7")).to_be_visible()
    assert given(item) == [7]
