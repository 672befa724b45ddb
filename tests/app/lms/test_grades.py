from collections import Counter
from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from authoring.jobs import recovery
from authoring.jobs.claim import Claim
from authoring.lti import advantage
from authoring.models import Job, Response, SchoolClass, Student
from authoring.models.lms import Delivery, GradeColumn
from authoring.services.assignments import create_assignment
from authoring.services.deletion import delete_class, delete_project, delete_student
from authoring.services.identity import describe
from authoring.services.lms import grades
from authoring.services.releases import release, take_back
from authoring.services.rosters import enrol, join_students
from authoring.services.scores import give_score
from authoring.views.lms import status
from benchmarks.harness.site import wait_for
from scoring.items import Item, Scale
from tests.lms import LEARNER
from tests.quizzes import hand_in


@pytest.fixture
def teacher(browser, work):
    teacher = browser()
    teacher.launch("t1")
    work()
    return teacher


@pytest.fixture
def score(site_admin):
    def give(name, points):
        response = Response.objects.get(student__name=name)
        give_score(responses=[response], score=points, source="grading", actor=site_admin)

    return give


@pytest.fixture
def quiz(teacher, lms, score):
    """S1 has 2 of 2 and S2 has 0. The answer of S3 has no score."""
    question = Item(id="puddle", prompt="Where does a puddle go?", scale=Scale(0, 2))
    quiz = create_assignment(
        school_class=SchoolClass.objects.get(), title="Water", actor=None, questions=[question]
    )
    for student in Student.objects.all():
        hand_in(quiz, student, [f"It dries, says {student}."])
    score("S1", 2)
    score("S2", 0)
    onward = teacher.post(teacher.launch("t1", "choose").url, {"assignment": quiz.pk})
    lms.take_deep_link(onward.context["fields"])
    return quiz


@pytest.fixture
def released(quiz, site_admin):
    release(assignment=quiz, actor=site_admin)
    return f"/assignments/{quiz.pk}/hand-back/lms/"


def states():
    return dict(Delivery.objects.values_list("student__name", "state"))


def wait_after(work):
    """Runs the job once, and gives the seconds for which it put itself off, with no jitter."""
    now = timezone.now()
    with mock.patch("random.uniform", max), mock.patch("django.utils.timezone.now", return_value=now):
        work(later=True)
    return (Job.objects.get(kind="lms_grades", state="queued").not_before - now).total_seconds()


def test_only_released_complete_grades_go_and_again_when_they_change(quiz, lms, work, score, site_admin):
    work()
    assert not lms.scores
    release(assignment=quiz, actor=site_admin)
    work()
    assert lms.gradebook() == {"s1": (2, 2), "s2": (0, 2)}
    assert states() == {"S1": "sent", "S2": "sent", "S3": "held"}
    score("S2", 1)
    score("S3", 1)
    release(assignment=quiz, actor=site_admin)
    work()
    assert lms.gradebook() == {"s1": (2, 2), "s2": (1, 2), "s3": (1, 2)}
    assert lms.calls.count("/items/1/scores") == 4
    assert len(lms.line_items) == 1


def test_an_assignment_that_is_not_in_the_lms_sends_nothing_until_asked(released, teacher, lms, work):
    teacher.post(released, {"stop": ""})
    work()
    assert not lms.scores
    teacher.post(released)
    work()
    assert len(lms.line_items) == 1
    assert lms.gradebook() == {"s1": (2, 2), "s2": (0, 2)}


@pytest.mark.parametrize(
    ("path", "fault", "told", "wait"),
    [
        ("scores", (429, "", {"Retry-After": "120"}), "slow down", 120),
        ("token", (429, "", {"Retry-After": "soon"}), "slow down", 5),
        ("scores", (403, "403 Forbidden (Rate Limit Exceeded)"), "slow down", 5),
        ("scores", (503, "Back soon"), "out of order", 5),
        ("scores", (200, "Back soon"), "could not be read", 5),
        ("scores", (302, "", {"Location": "/jwks"}), "does not accept", 5),
        ("token", (400, {"error": "invalid_client"}), "does not accept", 5),
        ("items", "down", "could not be reached", 5),
        ("scores", "down", "could not be reached", 5),
    ],
)
def test_a_platform_in_trouble_is_tried_again_later(released, teacher, lms, work, path, fault, told, wait):
    lms.faults[path] = [fault]
    assert wait_after(work) == wait
    assert not lms.scores
    assert told in teacher.get(released).text
    work(later=True)
    assert lms.gradebook() == {"s1": (2, 2), "s2": (0, 2)}


def test_waits_grow_until_it_gives_up_and_the_teacher_can_start_again(
    released, teacher, lms, work, monkeypatch
):
    monkeypatch.setattr(grades, "MAX_FAILURES", 4)
    lms.faults["token"] = ["down"] * 4
    for wait in (5, 10, 20):
        assert wait_after(work) == wait
    work(later=True)
    assert states()["S1"] == "failed"
    teacher.post(released)
    work()
    assert states()["S1"] == "sent"


def test_a_score_that_was_held_up_does_not_replace_a_newer(released, lms, work, score):
    lms.faults["scores"] = ["held up"]
    work()
    score("S1", 1)
    work(later=True)
    lms.let_through.set()
    wait_for(lambda: lms.turned_away, "the first score to arrive")
    assert lms.gradebook()["s1"] == (1, 2)
    assert states()["S1"] == "sent"


@pytest.mark.parametrize("change", ["regrade", "take back"])
def test_a_change_in_the_middle_of_sending_is_obeyed(
    released, quiz, lms, work, score, site_admin, monkeypatch, change
):
    send, sent = advantage.Gradebook.send, []

    def send_and_change(gradebook, url, subject, points, *others):
        send(gradebook, url, subject, points, *others)
        sent.append((subject, points))
        if len(sent) == 1 and change == "regrade":
            score("S1", 1)
            score("S2", 1)
        elif len(sent) == 1:
            take_back(assignment=quiz, actor=site_admin)

    monkeypatch.setattr(advantage.Gradebook, "send", send_and_change)
    work()
    assert sorted(sent[1:]) == ([("s1", 1), ("s2", 1)] if change == "regrade" else [])


def test_a_later_grade_in_the_lms_is_kept(released, quiz, teacher, lms, work, site_admin):
    by_hand = (timezone.now() + timedelta(seconds=5)).isoformat()
    lms.scores["1", "s1"] = {"scoreGiven": 1.5, "scoreMaximum": 2, "timestamp": by_hand}
    work()
    assert lms.gradebook() == {"s1": (1.5, 2), "s2": (0, 2)}
    assert "is newer, and was kept" in teacher.get(released).text
    lms.scores["1", "s1"]["timestamp"] = Delivery.objects.get(student__name="S1").stamp.isoformat()
    release(assignment=quiz, actor=site_admin)
    work()
    assert lms.gradebook()["s1"] == (1.5, 2)
    assert "is newer, and was kept" in teacher.get(released).text
    teacher.post(released)
    work()
    assert lms.gradebook()["s1"] == (2, 2)


def test_a_page_that_was_read_while_the_sending_ended_asks_again(released, teacher, work, monkeypatch):
    monkeypatch.setattr(status, "Counter", lambda states: (Counter(states), work())[0])
    page = teacher.get(released).text
    assert ('hx-trigger="every' in page, "Sending has stopped" in page) == (True, False)
    assert states()["S1"] == "sent"


def test_one_students_trouble_holds_up_nobody_else(released, lms, work, teacher):
    lms.faults["scores"] = [(500, ""), None, (422, {"errors": {"message": "User <b>not</b> found"}})]
    work()
    work(later=True)
    assert states() == {"S1": "failed", "S2": "sent", "S3": "held"}
    assert "User &lt;b&gt;not" in teacher.get(released).text


def test_a_job_whose_worker_died_is_finished_by_another(released, lms, work):
    Claim.take(Job.objects.get(kind="lms_grades").pk, "dead")
    recovery.put_back(recovery.running(), died=True)
    work()
    assert len(lms.gradebook()) == 2


def test_a_deleted_column_is_made_again_only_when_asked(released, teacher, lms, work, score):
    work()
    lms.line_items = {"5": {"id": "another"}}
    score("S1", 1)
    work()
    assert "column is gone" in teacher.get(released).text
    teacher.post(released)
    work()
    assert lms.gradebook("6") == {"s1": (1, 2), "s2": (0, 2)}


def test_a_student_gets_her_grade_once_the_lms_knows_her(released, quiz, browser, lms, work, score):
    person = describe({"email": "s4@school.example"}, name="S4")
    hand_in(quiz, enrol(school_class=quiz.school_class, people=[person], actor=None)[0], ["It dries."])
    score("S4", 1)
    work()
    assert states()["S4"] == "unknown"
    lms.members["s4"] = [LEARNER]
    browser().launch("s4")
    work()
    assert lms.gradebook()["s4"] == (1, 2)


def test_deleting_takes_the_lmss_rows_too(released, quiz, lms, work, site_admin, platform):
    delete_student(student=Student.objects.get(name="S1"), actor=site_admin)
    work()
    assert set(states()) == {"S2", "S3"}
    assert lms.gradebook() == {"s2": (0, 2)}
    delete_class(school_class=quiz.school_class, actor=site_admin)
    assert not GradeColumn.objects.exists()


def test_a_project_can_be_deleted_while_grades_wait(released, platform, site_admin):
    delete_project(project=platform.project, actor=site_admin)
    assert not Delivery.objects.exists()


def test_a_link_to_released_work_never_makes_a_second_column(released, quiz, teacher, lms, work):
    teacher.post(released, {"stop": ""})
    lms.line_items.clear()
    onward = teacher.post(teacher.launch("t1", "choose").url, {"assignment": quiz.pk})
    work()
    assert "has no column for it yet" in teacher.get(released).text
    link = lms.take_deep_link(onward.context["fields"])
    del lms.line_items["1"]["resourceId"]
    teacher.launch("t1", link)
    teacher.post(released, {"stop": ""})
    teacher.post(released)
    work()
    assert len(lms.line_items) == 1
    assert lms.gradebook() == {"s1": (2, 2), "s2": (0, 2)}


def test_joining_two_rows_of_one_student_sends_her_grade(released, quiz, lms, work, score, site_admin):
    [twin] = enrol(school_class=quiz.school_class, people=[describe({}, name="Twin")], actor=None)
    hand_in(quiz, twin, ["It dries."])
    score("Twin", 1)
    work()
    join_students(student=Student.objects.get(name="S2"), other=twin, actor=site_admin)
    work()
    assert lms.gradebook()["s2"] == (1, 2)
