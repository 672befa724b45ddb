"""Results, printed sheets and regrades."""

import re

import msgspec
import pytest
from django.urls import reverse

from authoring.models import Edit
from authoring.models.releases import RegradeRequest, Release
from authoring.services.openings import extend, open_quiz
from authoring.services.regrades import ask_for_regrade
from authoring.services.releases import released_sheet
from authoring.services.scores import give_score
from authoring.services.student_links import make_links
from authoring.services.student_models import ModelLoading
from authoring.services.values import item_value
from scoring.patterns.edits import SetMarking, edit_to_data
from scoring.patterns.scheme import Band
from scoring.patterns.suggest import suggest
from tests.app.forms import form_of
from tests.app.students.tabs import Tab, page_of


@pytest.fixture
def teacher(client_as):
    return client_as("teacher")


@pytest.fixture
def graded(answered, students, items, users, score):
    make_links(school_class=answered.school_class, actor=users["teacher"])
    score(students[0], items[0], 2, comment="Well put.")
    score(students[0], items[1], 0, comment="Think of roads in winter.")
    score(students[1], items[0], 0, comment="Not magnets.")
    score(students[1], items[1], 1, confidence=0.5)
    return answered


def release(teacher, assignment, **choices):
    send = form_of(teacher.get(reverse("hand_back", args=[assignment.pk])), "takes_regrades")
    return send(**{"takes_regrades": "on", "shows_reasons": "", **choices})


def test_results_show_only_while_released(graded, students, teacher):
    assert "Well put." not in page_of(graded, students[0]).text
    release(teacher, graded)
    page = page_of(graded, students[0]).text
    assert all(said in page for said in ("<strong>2</strong> out of 4", "Well put.", "roads in winter"))
    assert not any(hidden in page for hidden in ("Not magnets.", "freezing point"))
    assert "No results" in page_of(graded, students[2]).text
    teacher.post(reverse("take_back", args=[graded.pk]))
    assert "Well put." not in page_of(graded, students[0]).text


def test_reasons_are_highlighted_and_never_contradict_the_mark(graded, students, items, teacher, score):
    release(teacher, graded, shows_reasons="on")
    page = page_of(graded, students[0]).text
    assert '<mark class="found' in page
    assert "freezing point" in page
    score(students[0], items[0], 0)
    score(students[0], items[1], 2)
    page = page_of(graded, students[0]).text
    assert '<mark class="found' not in page
    assert "freezing point" not in page


def test_a_models_findings_are_held_to_the_rule_for_a_teachers(graded, students, items, teacher, score):
    """A low score beside nothing but stated ideas, though it is only half the scale from the model's."""
    items[0].max_score = 8
    items[0].save()
    Edit.objects.create(item=items[0], data=edit_to_data(SetMarking(marking=(Band(0, 0), Band(1, 6)))))
    release(teacher, graded, shows_reasons="on")
    for points, is_shown in ((5, True), (3, False)):
        score(students[0], items[0], points)
        assert ("✓ Stated" in page_of(graded, students[0]).text) == is_shown


def test_an_unsure_score_reaches_neither_page_nor_paper_until_waived(graded, students, items, teacher):
    def shown():
        sheet = teacher.get(reverse("hand_back_print", args=[graded.pk]), {"student": students[1].pk})
        return ["1 of 2" in page.text for page in (page_of(graded, students[1]), sheet)]

    release(teacher, graded)
    assert shown() == [False, False]
    page = teacher.get(reverse("hand_back", args=[graded.pk]))
    assert "1 score is held back" in page.text
    release(teacher, graded, waive=f"{page.context['doubtful'][0].pk} ")
    assert shown() == [True, True]


def test_a_reviewers_note_is_not_for_the_student(graded, students, teacher, users):
    response = students[0].responses.first()
    give_score(
        responses=[response], score=1, source="review", actor=users["reviewer"], comment="Rater was lax."
    )
    release(teacher, graded)
    assert "was lax" not in page_of(graded, students[0]).text


def test_releasing_closes_the_quiz_and_hides_results_from_one_who_can_still_answer(
    graded, students, teacher, users
):
    opening = open_quiz(assignment=graded, actor=users["teacher"])
    Tab(graded, students[2]).save({0: "Still writing"})
    extend(
        opening=opening,
        student=students[0],
        closes_at=opening.created_at.replace(year=2099),
        extra_attempts=1,
        actor=users["teacher"],
    )
    release(teacher, graded)
    assert students[2].responses.first().text == "Still writing"
    assert "Well put." not in page_of(graded, students[0]).text
    assert "Not magnets." in page_of(graded, students[1]).text


def test_a_regrade_goes_to_the_teacher_and_back(graded, students, teacher):
    release(teacher, graded)
    ask = form_of(page_of(graded, students[1]), "reason")
    for _ in range(2):
        ask(reason="I meant <density>.")
    assert "1 regrade request" in teacher.get(reverse("classes")).text
    queue = reverse("regrades", args=[graded.pk])
    reply, stale = (form_of(teacher.get(queue), "reply") for _ in range(2))
    assert reply(score=7, reply="Off the scale.").status_code == 400
    reply(score=1, reply="Half a mark for that.")
    assert stale(score=0, reply="No.").status_code == 409
    page = page_of(graded, students[1]).text
    assert all(said in page for said in ("I meant &lt;density&gt;.", "Half a mark for that.", "from 0 to 1"))
    assert "Not magnets." not in page
    assert "from 0 to 1" in teacher.get(queue).text
    assert "Half a mark" not in page_of(graded, students[0]).text
    assert released_sheet(graded).grades[1].answers[RegradeRequest.objects.get().question_id].points == 1

    ask(reason="Once more.")
    form_of(teacher.get(queue), "reply")(reply="It stays.")
    assert "stayed at 1" in page_of(graded, students[1]).text
    assert "twice" in ask(reason="And again.").text


@pytest.mark.parametrize(
    "change", [lambda: Release.objects.all().delete(), lambda: Release.objects.update(takes_regrades=False)]
)
def test_a_refused_request_gives_her_words_back(graded, students, teacher, change):
    release(teacher, graded)
    ask = form_of(page_of(graded, students[0]), "reason")
    change()
    assert "My long argument." in ask(reason="My long argument.").text
    assert not RegradeRequest.objects.exists()


def test_a_models_lost_mark_has_its_reason_on_every_page(
    graded, students, items, teacher, score, monkeypatch
):
    def never_ready(*_):
        raise ModelLoading

    monkeypatch.setattr("authoring.services.hand_back.explainers_of", never_ready)
    run = score(students[1], items[1], 0, confidence=0.9).run
    run.scheme = msgspec.to_builtins(suggest(item_value(items[1]), ()))
    run.save()
    reason = "Not stated: “Salt lowers the freezing point”."
    release(teacher, graded)
    assert reason not in page_of(graded, students[1]).text
    release(teacher, graded, shows_reasons="on")
    assert reason in page_of(graded, students[1]).text
    assert reason in teacher.get(reverse("hand_back_print", args=[graded.pk])).text
    assert reason in teacher.get(reverse("student", args=[students[1].pk])).text
    ask_for_regrade(question=graded.questions.last(), student=students[1], reason="Why?")
    assert reason in teacher.get(reverse("regrades", args=[graded.pk])).text


def test_the_gradebook_files_are_on_the_page(graded, teacher):
    export = reverse("assignment_export", args=[graded.pk])
    page = teacher.get(reverse("hand_back", args=[graded.pk])).text
    assert f'action="{export}"' in page
    tables = re.findall(r'name="table" value="(\w+)"', page)
    assert {"canvas", "moodle"} < set(tables)
    assert all(
        "8a-1@example.org" in b"".join(teacher.get(export, {"table": each})).decode() for each in tables
    )
