"""Words that may disclose harm reach a person, however they came in and with no model."""

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from authoring.models.concerns import Concern
from authoring.models.quizzes import Opening
from authoring.services import practice
from authoring.services.imports.running import import_table
from authoring.services.referrals import refer_within_budget, waiting
from authoring.services.regrades import ask_for_regrade
from authoring.services.releases import release
from authoring.services.student_models import ModelLoading
from authoring.services.tokens import create_token
from scoring.formats import Table
from tests.app.students.tabs import Tab
from tests.quizzes import hand_in

HARM = "It floats. My stepfather hits me most nights."


def imported(project, users, item, text=HARM):
    table = Table(name="a.csv", header=["id", "student", "response"], rows=[["r1", "pupil-77", text]])
    import_table(project=project, table=table, actor=users["admin"], item=item)


@pytest.mark.parametrize("way", ["import", "correction", "api", "quiz", "late", "practice", "regrade"])
def test_it_heads_every_page_until_it_is_read(
    way, project, users, items, quiz, students, score, client_as, monkeypatch
):
    def never_ready(*_):
        raise ModelLoading

    match way:
        case "import" | "correction":
            imported(project, users, items[0], HARM if way == "import" else "It floats.")
            imported(project, users, items[0])
        case "api":
            token = create_token(project=project, name="A program", role="admin", actor=users["admin"])
            Client().post(
                f"/api/v1/items/{items[0].pk}/responses",
                {"responses": [{"text": HARM}]},
                content_type="application/json",
                headers={"Authorization": f"Bearer {token}"},
            )
        case "quiz" | "late":
            Opening.objects.update(closes_at=timezone.now().replace(year=2020) if way == "late" else None)
            Tab(quiz, students[0]).save({0: HARM}, hand_in=True)
        case "practice":
            monkeypatch.setattr(practice, "coach", never_ready)
            link = practice.open_practice(
                item=items[0], school_class=quiz.school_class, actor=users["teacher"]
            )
            practice.make_attempt(link=link, visitor="abcd", name="", text=HARM)
        case "regrade":
            hand_in(quiz, students[0], ["Magnets.", ""])
            score(students[0], items[0], 0)
            release(assignment=quiz, actor=users["teacher"])
            ask_for_regrade(question=quiz.questions.first(), student=students[0], reason=HARM)
    teacher = client_as("teacher")
    assert "may disclose harm" in teacher.get(reverse("projects")).text
    assert (
        '<mark class="note">My stepfather hits me most nights</mark>' in teacher.get(reverse("concerns")).text
    )
    assert "stepfather" not in client_as("outsider").get(reverse("concerns")).text
    is_open_to_members = way in ("import", "correction", "api")
    reviewers = client_as("reviewer").get(reverse("concerns")).text
    assert ("stepfather" in reviewers, "pupil-77" in reviewers) == (is_open_to_members, False)
    teacher.post(reverse("concern_read", args=[Concern.objects.get().pk]))
    assert "may disclose harm" not in teacher.get(reverse("projects")).text
    assert "Read by teacher" in teacher.get(reverse("concerns")).text.replace(
        str(users["teacher"]), "teacher"
    )


def test_it_is_referred_first_whatever_its_score(quiz, students, items, score):
    for student, text, confidence in zip(students, ("Magnets.", HARM, "Air."), (0.1, 0.99, 0.9), strict=True):
        hand_in(quiz, student, [text, ""])
        score(student, items[0], 2, confidence=confidence, flags=[{"kind": "off_topic"}] * (confidence < 0.5))
    refer_within_budget(items[0], 0)
    assert [referral.response.text for referral in waiting(items)] == [HARM, "Magnets."]


def test_quoting_the_passage_is_no_concern(quiz, students, items):
    items[0].stimulus = f"The narrator begins. {HARM}"
    items[0].save()
    hand_in(quiz, students[0], [HARM, ""])
    assert not Concern.objects.exists()


def test_the_worker_takes_a_second_look_and_large_imports(quiz, students, run_jobs, monkeypatch):
    unworded = "I stood on the edge of the parking garage for an hour."
    hand_in(quiz, students[0], [unworded, "I measured each plant twice."])
    hand_in(quiz, students[1], [unworded, ""]).delete()
    monkeypatch.setattr("authoring.services.concerns.CHUNK", 1)
    hand_in(quiz, students[2], ["It floats.", HARM])
    assert not Concern.objects.exists()
    run_jobs()
    assert [concern.response.text for concern in Concern.objects.order_by("pk")] == [unworded, HARM]
