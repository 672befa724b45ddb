"""A student answers a quiz, and nothing that she types is lost."""

import random
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from authoring.models import Attempt
from authoring.models.quizzes import DraftAnswer, Opening
from authoring.services.answering import hand_in_overdue
from authoring.services.openings import extend
from tests.app.forms import form_of
from tests.app.students.conftest import RUBRIC
from tests.app.students.tabs import Tab, page_of


def texts(student):
    return [
        [each.text for each in attempt.responses.order_by("item")]
        for attempt in student.attempts.order_by("pk")
    ]


def closed(seconds_ago):
    Opening.objects.update(closes_at=timezone.now() - timedelta(seconds=seconds_ago))


def test_a_draft_survives_a_reload_and_is_no_attempt(quiz, students):
    Tab(quiz, students[0]).save({0: "\nIt is <b>less</b>\0 dense."})
    assert Tab(quiz, students[0]).texts == ["\nIt is <b>less</b> dense.", ""]
    assert "&lt;b&gt;less" in page_of(quiz, students[0]).text
    assert not re.search(r"\bless\b", page_of(quiz, students[1]).text)
    assert not Attempt.objects.exists()


def test_it_works_with_no_script_and_no_cookies(quiz, students):
    first = quiz.questions.first().pk
    page = Client(enforce_csrf_checks=True).get(
        reverse("my_assignment", args=[students[0].link.token, quiz.pk])
    )
    page.client.cookies.clear()
    form_of(page, "tab")(**{f"answer-{first}": "One\r\ntwo", "hand_in": "1"})
    assert texts(students[0]) == [["One\ntwo", ""]]


def test_no_key_reaches_the_browser(quiz, students, items):
    items[0].name = "name-that-gives-it-away"
    items[0].save()
    tab = Tab(quiz, students[0])
    replies = [page_of(quiz, students[0]).text, str(tab.save({0: "Magnets."}, hand_in=True))]
    replies += [page_of(quiz, students[0]).text, Client().get(students[0].link.get_absolute_url()).text]
    assert items[0].prompt in replies[0]
    assert not any(secret in reply for reply in replies for secret in (RUBRIC, "dense", items[0].name))


def test_handing_in_twice_uses_one_attempt(quiz, students):
    Opening.objects.update(attempts=2)
    tab = Tab(quiz, students[0])
    for _ in range(2):
        assert tab.save({0: "One."}, hand_in=True, hears=False)["handedIn"]
    second = Tab(quiz, students[0])
    assert second.texts == ["One.", ""]
    second.save({1: "Two."}, hand_in=True)
    assert not Tab(quiz, students[0], attempt=3).save({1: "Three."}, hand_in=True)["handedIn"]
    assert texts(students[0]) == [["One.", ""], ["One.", "Two."]]
    assert DraftAnswer.objects.get(late=True).text == "Three."


@pytest.mark.parametrize(
    ("typed", "refusal"), [(" ", "Write an answer"), ("x" * 10_001, "at most 10,000")], ids=["blank", "long"]
)
def test_a_refusal_uses_no_attempt(quiz, students, typed, refusal):
    assert refusal in Tab(quiz, students[0]).save({0: typed}, hand_in=True)["refusal"]
    assert not Attempt.objects.exists()


def test_a_lost_reply_or_an_overtaken_save_is_no_clash(quiz, students):
    tab = Tab(quiz, students[0])
    tab.save({0: "It floats"}, hears=False)
    tab.save({0: "Less dense"})
    tab.sequence -= 2
    tab.save({0: "It floats"})
    assert DraftAnswer.objects.get().texts == ["Less dense"]


def test_two_tabs_keep_both_texts_and_stop_the_hand_in(quiz, students):
    one, two = Tab(quiz, students[0]), Tab(quiz, students[0])
    one.save({0: "From the phone.", 1: "Only here."})
    assert not two.save({0: "From the laptop."}, hand_in=True)["handedIn"]
    assert two.texts == ["From the laptop.", "Only here."]
    assert "From the phone." in page_of(quiz, students[0]).text
    assert two.save({}, hand_in=True)["handedIn"]
    assert texts(students[0]) == [["From the laptop.", "Only here."]]


def test_what_an_old_page_left_does_not_replace_newer_work(quiz, students):
    old = Tab(quiz, students[0])
    Tab(quiz, students[0]).save({0: "Newer."})
    old.save({0: "Older."}, recovered=1)
    assert DraftAnswer.objects.get().texts == ["Newer.", "Older."]


@pytest.mark.parametrize("seed", range(4))
def test_no_text_goes_unless_a_tab_that_showed_it_replaced_it(quiz, students, seed):
    chance = random.Random(seed)
    tabs, owed = [Tab(quiz, students[0]) for _ in range(3)], set()
    for step in range(10):
        tab, text = chance.choice(tabs), f"<{step}>"
        owed = owed - {tab.texts[0]} | {text}
        tab.save({0: text}, hears=chance.random() < 0.7)
        assert owed <= set(DraftAnswer.objects.get().texts)


def test_the_questions_are_hidden_until_it_opens(quiz, students, items):
    tab = Tab(quiz, students[0])
    Opening.objects.update(opens_at=timezone.now() + timedelta(hours=1))
    assert items[0].prompt not in page_of(quiz, students[0]).text
    assert tab.save({0: "Early."}) == {"refusal": "This quiz is not open yet."}


def test_closing_hands_in_what_was_saved_or_on_its_way(quiz, students):
    tabs = [Tab(quiz, student) for student in students]
    tabs[0].save({0: "In time."})
    tabs[2].save({0: "Then deleted."})
    tabs[2].save({0: ""})
    closed(5)
    tabs[1].save({0: "On its way."})
    closed(70)
    for _ in range(2):
        hand_in_overdue()
    assert [texts(student) for student in students] == [[["In time.", ""]], [["On its way.", ""]], []]
    assert not DraftAnswer.objects.exists()


def test_late_text_is_kept_for_the_teacher_to_accept(quiz, students, client_as):
    tab, teacher = Tab(quiz, students[0]), client_as("teacher")
    tab.save({0: "In time."})
    closed(70)
    assert not tab.save({1: "After the line came back."}, hand_in=True)["handedIn"]
    assert texts(students[0]) == [["In time.", ""]]
    for page in (page_of(quiz, students[0]), teacher.get(reverse("collect", args=[quiz.pk]))):
        assert "After the line came back." in page.text
    for _ in range(2):
        teacher.post(reverse("collect_late", args=[quiz.pk, students[0].pk]))
    assert texts(students[0]) == [["In time.", ""], ["In time.", "After the line came back."]]


def test_a_text_that_was_set_aside_outlives_the_closing(quiz, students):
    one, two = Tab(quiz, students[0]), Tab(quiz, students[0])
    one.save({0: "First."})
    two.save({0: "Second."})
    closed(70)
    hand_in_overdue()
    assert texts(students[0]) == [["Second.", ""]]
    assert DraftAnswer.objects.get(late=True).texts == ["First."]


def test_an_extension_is_for_one_student(quiz, students, users):
    closed(70)
    tomorrow = timezone.now() + timedelta(days=1)
    extend(
        opening=Opening.objects.get(),
        student=students[0],
        closes_at=tomorrow,
        extra_attempts=0,
        actor=users["teacher"],
    )
    done = [Tab(quiz, student).save({0: "Mine."}, hand_in=True)["handedIn"] for student in students]
    assert done == [True, False, False]
