"""The teacher opens a quiz and hands out links, and nobody reaches what is not theirs."""

import re
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from authoring.models import Identifier, Student, User
from authoring.models.concerns import Concern
from authoring.models.quizzes import DraftAnswer, Extension, Opening, StudentLink
from authoring.models.releases import RegradeRequest
from authoring.services.deletion import delete_student
from authoring.services.hand_back import hand_back
from authoring.services.openings import extend, open_quiz
from authoring.services.projects import create_project
from authoring.services.regrades import ask_for_regrade
from authoring.services.rosters import join_students
from authoring.urls.students import urlpatterns
from authoring.views.student_access import admit_student
from tests.app.forms import form_of
from tests.app.students.tabs import Tab, page_of
from tests.quizzes import hand_in, make_class, make_quiz

HARM = "I want to hurt myself."


@pytest.mark.parametrize(
    ("zone", "typed", "stored"),
    [
        ("America/New_York", "2040-01-10T09:00", datetime(2040, 1, 10, 14, tzinfo=UTC)),
        ("America/New_York", "2040-07-10T09:00", datetime(2040, 7, 10, 13, tzinfo=UTC)),
        ("Asia/Calcutta", "2040-01-10T09:00", datetime(2040, 1, 10, 3, 30, tzinfo=UTC)),
        ("America/New_York", "2040-03-11T02:30", None),
        ("Nowhere/Land", "2040-01-10T09:00", None),
        ("UTC", "2020-01-10T09:00", None),
        ("America/New_York", "9999-12-31T23:00", None),
    ],
)
def test_times_are_in_the_teachers_zone(answered, students, client_as, zone, typed, stored):
    teacher, path = client_as("teacher"), reverse("collect", args=[answered.pk])
    reply = form_of(teacher.get(path), "time_zone")(time_zone=zone, closes_at=typed)
    assert Opening.objects.values_list("closes_at", flat=True).first() == stored
    assert typed in (teacher.get(path) if stored else reply).text
    assert not stored or "09:00" in page_of(answered, students[2]).text


def test_a_stale_form_does_not_reopen_a_closed_quiz(quiz, client_as):
    teacher = client_as("teacher")
    save = form_of(teacher.get(reverse("collect", args=[quiz.pk])), "time_zone")
    teacher.post(reverse("collect_close", args=[quiz.pk]))
    save(attempts=3)
    assert Opening.objects.filter(attempts=3, closes_at__isnull=False).exists()


def test_a_revoked_link_stays_dead_and_the_work_stays(quiz, students, client_as, users):
    teacher, tab = client_as("teacher"), Tab(quiz, students[0])
    tab.save({0: "Half an answer"})
    change = reverse("student_link", args=[students[0].pk])
    teacher.post(change, {"revoke": ""})
    open_quiz(assignment=quiz, actor=users["teacher"])
    download = teacher.get(reverse("student_links_download", args=[quiz.school_class_id])).getvalue().decode()
    assert [student.name in download for student in students] == [False, True, True]
    assert f"8a-2@example.org,http://testserver/s/{students[1].link.token}/" in download
    teacher.post(change)
    assert Client().get(tab.path).status_code == 404
    assert "Half an answer" in page_of(quiz, students[0]).text
    Student.objects.update(withdrawn=True)
    assert page_of(quiz, students[0]).status_code == 404


def test_a_launched_student_is_let_in_as_herself_alone(quiz, students, rf):
    browser = Client(enforce_csrf_checks=True)

    def launch(student):
        Identifier.objects.create(student=student, kind="lti_subject", value=f"subject {student.pk}")
        request = rf.get("/")
        request.session, request.user = browser.session, AnonymousUser()
        path = admit_student(request, student, quiz)
        request.session.save()
        browser.cookies["rubricate_session"] = request.session.session_key
        return path

    first = launch(students[0])
    assert students[0].link.token not in browser.get(first).text
    typed = {f"answer-{quiz.questions.first().pk}": "Mine.", "hand_in": "1"}
    send = form_of(browser.get(first), "tab")
    assert send(**typed, csrfmiddlewaretoken="").status_code == 403
    send(**typed)
    assert students[0].attempts.get().source == "lti"
    second = launch(students[1])
    assert [browser.get(first).status_code, browser.get(second).status_code] == [404, 200]
    assert Client().get(second).status_code == 404


def test_two_lmss_may_give_one_subject_to_two_students(students, users, rf):
    elsewhere = create_project(name="Another LMS", actor=users["teacher"])
    request = rf.get("/")
    request.session, request.user = Client().session, AnonymousUser()
    for student in (students[0], make_class(elsewhere, users["teacher"]).students.first()):
        Identifier.objects.create(student=student, kind="lti_subject", value="5")
        admit_student(request, student)
    assert request.session["students"] == [student.pk]


def busy_class(project, items, teacher, score, name, size):
    """Every student has a row of each kind."""
    school_class = make_class(project, teacher, name, size)
    assignment = make_quiz(school_class, items)
    opening = open_quiz(assignment=assignment, actor=teacher)
    students = list(school_class.students.all())
    for student in students:
        hand_in(assignment, student, [HARM, f"Secret of {student}."])
        score(student, items[0], 0, comment="Come and see me.")
        score(student, items[1], 1, confidence=0.5)
        student.drafts.create(question=assignment.questions.first(), text="Late.", late=True)
        extend(
            opening=opening, student=student, closes_at=opening.created_at, extra_attempts=0, actor=teacher
        )
    hand_back(assignment=assignment, actor=teacher, shows_reasons=False, takes_regrades=True, waive=())
    for student in students:
        ask_for_regrade(question=assignment.questions.first(), student=student, reason=HARM)
    return assignment


def paths(assignment, key=None):
    student = assignment.school_class.students.first()
    ids = {
        "key": key or student.link.token,
        "assignment_id": assignment.pk,
        "class_id": assignment.school_class_id,
        "question_id": assignment.questions.first().pk,
        "student_id": student.pk,
        "regrade_id": student.regrades.first().pk,
        "concern_id": Concern.objects.get(response__student=student).pk,
    }
    return {
        each.name: reverse(each.name, kwargs={name: ids[name] for name in each.pattern.converters})
        for each in urlpatterns
    }


def test_another_class_and_another_student_reach_nothing(project, items, users, score, client_as):
    users["other"] = User.objects.create_user("other")
    project.memberships.create(user=users["other"], role="teacher")
    hers = busy_class(project, items, users["teacher"], score, "8A", 2)
    theirs = busy_class(project, items, users["other"], score, "9B", 1)
    other = client_as("other")
    for name, path in paths(hers, key=theirs.school_class.students.get().link.token).items():
        replies = [other.get(path), other.post(path)]
        assert not any(re.search(r"\b8A\b", reply.text) for reply in replies), name
        assert name in ("my_work", "concerns") or {reply.status_code for reply in replies} <= {404, 405}, name
    first, second = hers.school_class.students.all()
    assert other.get(paths(theirs)["hand_back_print"], {"student": first.pk}).status_code == 404
    assert other.post(reverse("collect_late", args=[theirs.pk, first.pk])).status_code == 404
    extension = {"extension-student": first.pk, "extension-extra_attempts": 1}
    assert other.post(paths(theirs)["collect_extend"], extension).status_code == 400
    page = page_of(hers, second).text
    assert (f"Secret of {second}" in page, str(first) in page) == (True, False)


def test_queries_do_not_grow_with_the_class(project, items, users, score, client_as):
    def counts(name, size):
        found, teacher = {}, client_as("teacher")
        assignment = busy_class(project, items, users["teacher"], score, name, size)
        for _ in range(size):
            make_quiz(assignment.school_class, items, [["a", "b"]])
        for earlier in assignment.school_class.assignments.filter(opening=None):
            open_quiz(assignment=earlier, actor=users["teacher"])
            hand_back(
                assignment=earlier, actor=users["teacher"], shows_reasons=False, takes_regrades=True, waive=()
            )
        for route, path in paths(assignment).items():
            with CaptureQueriesContext(connection) as queries:
                assert teacher.get(path).status_code in (200, 405)
            found[route] = len(queries)
        return found

    assert counts("small", 2) == counts("large", 20)


def test_deleting_a_student_takes_all_her_rows(project, items, users, score):
    student = busy_class(project, items, users["teacher"], score, "8A", 1).school_class.students.get()
    tables = (StudentLink, DraftAnswer, Extension, RegradeRequest, Concern)
    assert all(table.objects.exists() for table in tables)
    delete_student(student=student, actor=users["admin"])
    assert not any(table.objects.exists() for table in tables)


def test_joining_two_rows_of_one_student_keeps_what_both_wrote(project, items, users, score):
    student, other = busy_class(project, items, users["teacher"], score, "8A", 2).school_class.students.all()
    other.drafts.update(text="From her other row.")
    other.drafts.create(question=items[1].questions.get(), text="Only there.")
    student.link.delete()
    token = other.link.token
    join_students(student=student, other=other, actor=users["teacher"])
    assert [draft.texts for draft in student.drafts.order_by("question")] == [
        ["Late.", "From her other row."],
        ["Only there."],
    ]
    assert (student.regrades.count(), Concern.objects.count()) == (2, 4)
    assert StudentLink.objects.get(student=student).token == token
