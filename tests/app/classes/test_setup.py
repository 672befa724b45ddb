"""A teacher sets up her classes and assignments through their pages."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from authoring.models import Assignment, Import, Item, Response, SchoolClass, Student
from authoring.services.grades import grade_sheet
from authoring.services.scores import give_score
from tests.app.classes.exports import canvas, moodle_grades, moodle_responses
from tests.app.forms import form_of
from tests.quizzes import make_class, make_quiz
from tests.scoring.formats import samples


def url(name, row=None):
    return reverse(name, args=[row.pk] if row else [])


def upload(client, to, data, name="Water Quiz Student Analysis Report.csv"):
    """The preview of a file or of pasted text."""
    sent = {"text": data} if isinstance(data, str) else {"upload": SimpleUploadedFile(name, data)}
    return client.post(to, sent, follow=True)


def confirm(preview, **typed):
    reply = form_of(preview, "target")(confirm="", **typed)
    assert reply.url.startswith("/assignments/"), preview.client.get(reply.url).context["problems"]
    return Assignment.objects.get(pk=reply.url.split("/")[2])


def totals(assignment):
    return {str(grade.student): grade.total for grade in grade_sheet(assignment).grades}


def test_an_export_becomes_a_class_and_an_assignment_in_one_preview(teacher, users):
    quiz = confirm(
        upload(teacher, url("upload_new"), samples.PARTLY_GRADED), **{"rubric-0": "It is less dense."}
    )
    assert (quiz.title, str(quiz.school_class), quiz.school_class.shared) == ("Water", "8A", False)
    assert list(quiz.school_class.teachers.all()) == [users["teacher"]]
    assert list(quiz.questions.values_list("item__rubric", "points")) == [("It is less dense.", 2), (None, 1)]
    assert totals(quiz) == {"S 1": 3, "S 2": None, "S 3": None, "S 4": 0}
    give_score(
        responses=list(Response.objects.filter(human_score=None)),
        score=1,
        source="grading",
        actor=users["teacher"],
    )
    file = teacher.get(url("assignment_export", quiz), {"table": "canvas"})
    rows = list(csv.reader(io.StringIO(b"".join(file).decode())))
    assert (rows[0][-1], [row[-1] for row in rows[1:]]) == ("Water", ["3", "3", "1", "2", "0"])


def test_a_teacher_with_no_project_gets_one_of_her_own(client_as):
    quiz = confirm(
        upload(client_as("reviewer"), url("upload_new"), "Aa: It melts.\nBb: It sinks."),
        **{"prompt-0": "Why?", "maximum-0": "3"},
    )
    assert (quiz.school_class.project.name, totals(quiz)) == ("My classes", {"Aa": None, "Bb": None})
    assert list(quiz.questions.values_list("item__prompt", "item__max_score", "points")) == [("Why?", 3, 3)]


def test_the_same_export_again_goes_to_the_same_assignment_and_the_next_quiz_to_the_same_class(teacher):
    first = confirm(upload(teacher, url("upload_new"), canvas((1, 1, "a", 1, "b", 1))))
    later = canvas((1, 1, "a", 1, "b", 1), (2, 1, "c", 2, "d", 2))
    assert confirm(upload(teacher, url("upload_new"), later, "other.csv")) == first
    second = confirm(upload(teacher, url("upload_new"), canvas((2, 1, "e", 1), questions=[3], quiz=9)))
    assert (second != first, second.school_class) == (True, first.school_class)
    assert (totals(first), totals(second)) == ({"S 1": 2, "S 2": 4}, {"S 1": None, "S 2": 1})


def test_one_export_in_two_tabs_makes_one_assignment(teacher):
    first, second = (upload(teacher, url("upload_new"), samples.PARTLY_GRADED) for _ in range(2))
    quiz = confirm(first)
    # The second tab saw no assignment, so its preview is shown again before anything is stored.
    again = teacher.get(form_of(second, "target")(confirm="").url)
    assert (Assignment.objects.count(), again.request["PATH_INFO"].startswith("/uploads/")) == (1, True)
    assert (confirm(again), quiz.questions.count(), Response.objects.count()) == (quiz, 2, 4)


def test_a_time_that_a_spreadsheet_rewrote_is_the_same_attempt(teacher):
    data = moodle_responses(("It melts.", "It sinks."))
    quiz = confirm(upload(teacher, url("upload_new"), data))
    confirm(
        upload(
            teacher,
            url("assignment_upload", quiz),
            data.replace(b"2 March 2026 9:00 AM", b"2026-03-02 09:00"),
        )
    )
    assert quiz.attempts.count() == 1


@pytest.mark.parametrize(("typed", "items"), [({}, 1), ({"rubric-0": "Another answer."}, 2)])
def test_a_question_that_was_asked_before_keeps_its_item_unless_its_answer_differs(teacher, typed, items):
    confirm(
        upload(teacher, url("upload_new"), canvas((1, 1, "a", 1), questions=[1])),
        **{"rubric-0": "Less dense."},
    )
    preview = upload(teacher, url("upload_new"), canvas((2, 1, "b", 1), questions=[1], quiz=9))
    assert "Less dense." in preview.text
    confirm(preview, **typed)
    assert (SchoolClass.objects.count(), Item.objects.count()) == (2, items)


def test_another_quiz_with_the_same_headings_is_another_assignment(teacher, school_class):
    for text in (b"It melts", b"It sinks"):
        confirm(
            upload(teacher, url("assignment_new", school_class), b"email,Q1\n8a-1@example.org,%b\n" % text)
        )
    assert (Assignment.objects.count(), Item.objects.count(), Student.objects.count()) == (2, 2, 3)


def test_pasted_names_are_matched_to_the_roster_as_she_confirms(teacher, school_class, items):
    quiz = make_quiz(school_class, items)
    third = school_class.students.get(name="8A 3")
    for text in ("name,response\n8a 1,It dries.\nThird,It sinks.\n", "name,response\n8A 1,Less dense.\n"):
        confirm(upload(teacher, url("assignment_upload", quiz), text), **{"student-1": third.pk})
    answers = Response.objects.order_by("pk").values_list("student__name", "item__name", "attempt")
    (_, _, attempt), *rest = answers
    assert (rest[0][:2], rest[1], Student.objects.count()) == (
        ("8A 3", "puddle"),
        ("8A 1", "ice", attempt),
        3,
    )


def test_of_two_students_of_one_name_she_must_say_which(teacher, school_class):
    school_class.students.update(name="Pupil One")
    preview = upload(teacher, url("assignment_new", school_class), "name,response\nPupil One,It dries.\n")
    assert "More than one student is called" in preview.text
    assert form_of(preview, "target")(confirm="").url.startswith("/uploads/")
    last = school_class.students.last()
    confirm(teacher.get(preview.wsgi_request.path), **{"student-0": last.pk})
    assert Response.objects.get().student == last


def test_answers_with_no_names_stay_in_the_class_and_join_nobody(teacher, school_class, items):
    quiz = make_quiz(school_class, items)
    for text in ("It dries.\nIt dries.", "It dries.\nIt dries.", "Less dense.\nIt is cold."):
        confirm(upload(teacher, url("assignment_upload", quiz), text))
    assert (quiz.attempts.count(), Response.objects.filter(attempt__isnull=False).count()) == (4, 4)


def test_moodles_own_marks_complete_the_grades_and_can_be_undone(teacher):
    preview = upload(teacher, url("upload_new"), moodle_responses(("It melts.", "True"), ("-", "False")))
    assert "This file has no marks for it" in preview.text
    quiz = confirm(preview)
    assert totals(quiz) == {"S No1": None, "S No2": None}
    confirm(upload(teacher, url("assignment_upload", quiz), moodle_grades((4, 5), ("-", 0))))
    assert (totals(quiz), grade_sheet(quiz).possible) == ({"S No1": 9, "S No2": 0}, 10)
    teacher.post(url("upload_take_back", Import.objects.last()))
    assert totals(quiz) == {"S No1": None, "S No2": None}


@pytest.mark.parametrize("uploads", [1, 2])
def test_the_points_and_scale_of_a_grades_report_go_with_its_last_upload(uploads, teacher):
    def worth():
        return list(
            quiz.questions.values_list("points", "points_are_guessed", "item__max_score", "item__step")
        )

    quiz = confirm(
        upload(teacher, url("upload_new"), moodle_responses(("It melts.", "True"), ("-", "False")))
    )
    guessed = worth()
    for _ in range(uploads):
        confirm(upload(teacher, url("assignment_upload", quiz), moodle_grades((4, 5), ("-", 0))))
    for batch in Import.objects.order_by("pk")[1:]:
        assert worth() == [(5, False, 5, 1), (5, False, None, None)] != guessed
        teacher.post(url("upload_take_back", batch))
    assert worth() == guessed


def test_a_preview_imports_to_the_class_that_it_shows_whatever_another_tab_chose(teacher, school_class):
    preview = upload(teacher, url("upload_new"), "Aa: It melts.\nBb: It sinks.")
    shown = preview.context["place"].school_class
    other = make_class(school_class.project, school_class.teachers.get(), "8B")
    form_of(preview, "target")(**{"class": other.pk})
    assert confirm(preview).school_class != other != shown


def test_a_preview_does_not_overwrite_a_score_that_came_after_it(teacher):
    def bring(to, mark):
        return upload(teacher, to, canvas((1, 1, "It is less dense.", mark), questions=(1,)))

    quiz = confirm(bring(url("upload_new"), 0.5))
    first, second = (bring(url("assignment_upload", quiz), mark) for mark in (1, 2))
    confirm(first)
    again = teacher.get(form_of(second, "target")(confirm="").url)
    assert ("Nothing was imported" in again.text, Response.objects.get().human_score) == (True, 1)
    confirm(again)
    assert Response.objects.get().human_score == 2


def test_a_roster_comes_twice_and_two_rows_of_one_student_are_joined(teacher, users):
    teacher.post(url("class_new"), {"name": "8B", "text": "Pupil One\nPupil Two\nPupil Two"})
    school_class = SchoolClass.objects.get()
    quiz = confirm(
        upload(teacher, url("assignment_new", school_class), "name,response,score\nPupil One,a,1\n")
    )
    for text in ("Pupil Two\nPupil Two", "name,email\nPupil One,S1@example.org\n", "s1@EXAMPLE.org"):
        page = teacher.post(url("roster", school_class), {"text": text}, follow=True)
    assert Student.objects.count() == 4
    first, second = page.context["twins"][0]
    teacher.post(url("roster_join", school_class), {"pair": f"{second.pk} {first.pk}"})
    assert (totals(quiz)["Pupil One"], Student.objects.get(name="Pupil One").key) == (1, "s1@example.org")


def test_a_student_is_corrected_but_takes_nobodys_address(teacher, school_class, items):
    quiz, student = make_quiz(school_class, items), school_class.students.first()
    page = teacher.get(url("student_edit", student))
    assert "8A 2 has that already" in form_of(page, "email")(email="8A-2@example.org").text
    form_of(teacher.get(url("student_edit", student)), "email")(email="New@example.org", withdrawn="on")
    assert [each.value for each in student.identifiers.all()] == ["new@example.org"]
    assert list(totals(quiz)) == ["8A 2", "8A 3"]


def test_questions_are_written_reordered_repriced_and_copied_to_next_term(teacher, school_class):
    page = form_of(teacher.get(url("assignment_write", school_class)), "title")(
        more="", title="Water", **{"form-0-prompt": "Why?"}
    )
    form_of(page, "title")(**{"form-3-prompt": "How?", "form-3-rubric": "So.", "form-3-points": "1.5"})
    quiz = Assignment.objects.get()
    why, how = quiz.questions.all()
    for _ in range(2):
        teacher.post(url("question_move", how), {"to": 1})
    form_of(teacher.get(url("question_edit", why)), "points")(rubric="Because.", points="4")
    teacher.post(url("assignment_copy", quiz), {"name": "8A", "term": "Autumn"})
    copy = Assignment.objects.get(school_class__term="Autumn")
    assert list(copy.questions.values_list("item", "item__rubric", "item__max_score", "points")) == [
        (how.item_id, "So.", 1.5, 1.5),
        (why.item_id, "Because.", 4, 4),
    ]


def test_a_teacher_reprices_but_cannot_reword_an_item_that_others_use(teacher, school_class, item):
    question = make_quiz(school_class, [item]).questions.get()
    teacher.post(url("question_edit", question), {"points": 5, "prompt": "Mine.", "rubric": "Mine."})
    assert (question.assignment.questions.get().points, Item.objects.get().rubric) == (5, item.rubric)


@pytest.mark.parametrize(
    "page",
    ["classes", "class", "roster", "assignment", "assignment_setup", "class_export", "assignment_export"],
)
def test_a_page_takes_the_same_queries_at_ten_times_the_size(teacher, project, users, items, page):
    counts = []
    for size in (1, 10):
        school_class = make_class(project, users["teacher"], f"8{size}", 2 * size)
        for _ in range(size):
            quiz = make_quiz(school_class, items, [("a", "b")] * 2 * size)
        for number in range(size // 3 + 1):
            confirm(
                upload(teacher, url("assignment_upload", quiz), canvas((number, 1, "a", 1), questions=[1]))
            )
        with CaptureQueriesContext(connection) as queries:
            row = None if page == "classes" else quiz if page.startswith("assignment") else school_class
            assert teacher.get(url(page, row)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
