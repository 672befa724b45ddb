"""A quiz on a phone, from its opening to the reply to a regrade."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from authoring.models import Item
from authoring.models.quizzes import Opening
from authoring.services.openings import open_quiz
from tests.browser.waiting import patient
from tests.quizzes import make_class, make_quiz

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


@pytest.fixture
def quiz(project, item, users):
    ice = Item.objects.create(project=project, name="ice", prompt="Why does ice float?", max_score=2)
    return make_quiz(make_class(project, users["teacher"]), [item, ice])


@pytest.fixture
def student(quiz, users):
    open_quiz(assignment=quiz, actor=users["teacher"])
    return quiz.school_class.students.first()


@pytest.fixture
def phone(browser, site, quiz, student):
    """Opens her quiz in a further tab. A lost connection logs errors, so only the script's own count."""
    faults = []

    def open_tab():
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(reverse("my_assignment", args=[student.link.token, quiz.pk]))
        return page

    with browser.new_context(base_url=site.url, **PHONE) as context:
        patient(context)
        yield open_tab
    assert not faults


def box(page, number):
    return page.get_by_label(f"Your answer to question {number}")


def handed_in(student):
    return list(student.responses.order_by("pk").values_list("text", flat=True))


def test_a_dropped_connection_and_a_closed_tab_lose_nothing(phone, student):
    page = phone()
    page.context.set_offline(True)
    box(page, 1).fill("Typed in a tunnel.")
    expect(page.get_by_text("kept on this device")).to_be_visible()
    page.close()
    page.context.set_offline(False)
    page = phone()
    expect(box(page, 1)).to_have_value("Typed in a tunnel.")

    box(page, 2).fill("Typed just before a reload.")
    page.reload()
    expect(box(page, 2)).to_have_value("Typed just before a reload.")
    page.context.set_offline(True)
    page.get_by_role("button", name="Hand in").dblclick()
    expect(page.get_by_text("not handed in yet")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("✓ Handed in")).to_be_visible()
    assert handed_in(student) == ["Typed in a tunnel.", "Typed just before a reload."]
    assert page.evaluate("localStorage.length") == 0


def test_two_tabs_keep_both_texts(phone, student):
    one, two = phone(), phone()
    box(one, 1).fill("From one tab.")
    expect(one.get_by_text("✓ Saved")).to_be_visible()
    box(two, 1).fill("From the other.")
    two.get_by_role("button", name="Add it to my answer").click()
    two.get_by_role("button", name="Hand in").click()
    expect(two.get_by_text("✓ Handed in")).to_be_visible()
    assert handed_in(student) == ["From the other.\nFrom one tab.", ""]


def test_the_last_words_before_closing_are_saved(phone, student):
    page = phone()
    opening, now = Opening.objects.filter(assignment__school_class=student.school_class), timezone.now()
    # The page's clock stands still, and the test says when the quiz closes.
    page.clock.set_fixed_time(now)
    opening.update(closes_at=timezone.now() + timedelta(minutes=1))
    box(page, 1).fill("Early words.")
    expect(page.get_by_text("s left")).to_be_visible()
    box(page, 2).fill("Last words.")
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    opening.update(closes_at=timezone.now())
    page.clock.set_fixed_time(now + timedelta(minutes=1))
    expect(page.get_by_text("being handed in for you")).to_be_visible()
    assert sorted(student.drafts.filter(late=False).values_list("text", flat=True)) == [
        "Early words.",
        "Last words.",
    ]


def test_a_new_quiz_is_in_the_teachers_own_zone(page_as, quiz):
    page = page_as("teacher", timezone_id="Asia/Kolkata")
    page.goto(reverse("collect", args=[quiz.pk]))
    page.get_by_label("Closes").fill("2040-01-10T09:00")
    page.get_by_role("button", name="Open the quiz").click()
    expect(page.get_by_text("Open until Tue 10 Jan, 09:00 IST")).to_be_visible()
