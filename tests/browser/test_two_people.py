"""Keys and clicks that must not give a score twice, and two people at one class."""

import pytest
from playwright.sync_api import expect

from authoring.models import Item, Project, Response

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
    expect(page.locator("#grading.htmx-settling, #grading .htmx-added")).to_have_count(0)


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


def test_a_fraction_or_a_double_click_does_not_score_the_next_group(grading, item):
    page = grading("teacher", max_score=5)
    page.keyboard.press("3")
    graded(page, 1)
    page.keyboard.type(".5")
    expect(page.get_by_text("whole scores only")).to_be_visible()
    page.get_by_role("button", name="Score 1").dblclick(delay=150)
    graded(page, 2)
    assert given(item) == [1, 3]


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
