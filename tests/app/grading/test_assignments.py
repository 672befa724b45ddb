"""Grading an assignment by question and by student, and marking ideas."""

import re
from concurrent.futures import Future
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from authoring.models import Response, Student, User
from authoring.models.concerns import Concern
from authoring.services import classrooms
from authoring.services.classes import set_teacher
from authoring.services.deletion import delete_student
from authoring.services.demo import load_demo_quiz
from authoring.services.exports.results import Results
from authoring.services.values import edit_values
from scoring.meaning import Finding
from tests.app.grading.conftest import ANSWERS, BOTH
from tests.app.grading.turns import HTMX, give, responses, scores, send, turn, undo
from tests.quizzes import hand_in, make_class, make_quiz


def start(client, quiz, query=""):
    return client.get(reverse("assignment_grade", args=[quiz.pk]) + query, headers=HTMX, follow=True)


def mark(client, question, row, idea, states=True):
    pk = responses(question)[row].pk
    idea = turn(client, question, show=pk).context["group"].wordings[0].explanation.ideas[idea].idea
    return send(client, question, "mark", marked=pk, idea=idea, show=pk, states="on" * states)


def test_one_bar_counts_every_question_and_a_skipped_one_needs_no_score(teacher, quiz):
    first, second = quiz.questions.all()
    assert "1 of 6 graded" in start(teacher, quiz).text
    for row in range(3):
        page = give(teacher, first, row, 2)
    assert "Grade question 2" in page.text
    assert start(teacher, quiz).context["question"] == second
    assert undo(teacher, second).context["question"] == first
    give(teacher, first, 2, 0)
    give(teacher, second, 0, 1)
    page = give(teacher, second, 2, 0)
    assert "6 of 6 graded" in page.text
    assert "Hand it back" in page.text
    assert scores(second) == [1, None, 0]


def test_a_question_shows_and_scores_only_its_own_class_but_learns_from_the_others(
    teacher, users, quiz, item
):
    question = quiz.questions.first()
    other = make_quiz(
        make_class(item.project, users["teacher"], "8B"), [item], [("A dog drank it.",), ("Quokka.",)]
    )
    theirs = other.questions.get()
    give(teacher, theirs, 0, 3)
    for name in ("decide", "mark"):
        idea = turn(teacher, question).context["group"].wordings[0].explanation.ideas[0].idea
        send(
            teacher,
            question,
            name,
            responses=responses(theirs)[1].pk,
            marked=responses(theirs)[1].pk,
            idea=idea,
            score=1,
        )
    assert (scores(theirs), edit_values(item)) == ([3, None], ())
    assert "Quokka" not in turn(teacher, question, show=responses(theirs)[1].pk).text
    assert turn(teacher, question, show=responses(question)[2].pk).context["score"] == 3
    assert turn(teacher, question, "grade_summary").context["size"] == 3


def test_by_student_she_finishes_one_paper_before_the_next(teacher, quiz):
    page, seen = start(teacher, quiz, "?papers"), []
    while "group" in page.context:
        at = page.context
        seen.append((str(at["paper"].student), at["here"].number))
        page = send(
            teacher, at["question"], "decide", responses=at["shown"], score=1, student=at["paper"].student.pk
        )
    assert seen == [("8A 1", 1), ("8A 1", 2), ("8A 2", 1), ("8A 3", 1), ("8A 3", 2)]
    assert "All graded" in page.text
    first = Student.objects.get(name="8A 1")
    assert str(undo(teacher, quiz.questions.first(), student=first.pk).context["paper"].student) == "8A 3"


def test_by_student_each_attempt_is_graded_and_a_stranger_is_not_found(teacher, users, quiz):
    question, student = quiz.questions.first(), Student.objects.get(name="8A 1")
    hand_in(quiz, student, ("A second try.", None))
    assert "A second try" in give(teacher, question, 0, 4, student=student.pk).text
    stranger = make_class(quiz.school_class.project, users["teacher"], "8B").students.first()
    assert turn(teacher, question, student=stranger.pk).status_code == 404


def test_a_student_who_left_is_not_graded_and_one_who_may_be_at_risk_comes_first(teacher, quiz):
    question = quiz.questions.first()
    Student.objects.filter(name="8A 3").update(withdrawn=True)
    Concern.objects.create(response=responses(question)[0])
    page = turn(teacher, question)
    assert "1 of 4 graded" in page.text
    assert (page.context["shown"], page.context["has_concern"]) == (str(responses(question)[0].pk), True)


def test_a_mark_is_law_moves_the_suggestion_and_is_undone(teacher, quiz, item):
    question = quiz.questions.first()
    dog = responses(question)[2]
    page = mark(teacher, question, 2, 1)
    [edit] = edit_values(item)
    assert (edit.mark.text, edit.mark.response, edit.mark.expresses) == (dog.text, str(dog.pk), True)
    assert (page.context["shown"], page.context["score"], scores(question)[2]) == (str(dog.pk), 2, None)
    assert mark(teacher, question, 2, 1, states=False).context["score"] == 0
    assert undo(teacher, question).context["score"] == 2
    assert undo(teacher, question).context["score"] == 0
    assert edit_values(item) == ()


def test_a_mark_binds_a_long_response_with_a_name_in_it_and_goes_with_its_student(teacher, users, quiz, item):
    question, student = quiz.questions.first(), Student.objects.get(name="8A 3")
    Student.objects.filter(pk=student.pk).update(name="Quince Zorbex")
    text = "Zorbex says no. " + " ".join(f"A dog drank {n} cups." for n in range(110))
    Response.objects.filter(pk=responses(question)[2].pk).update(text=text)
    page = mark(teacher, question, 2, 0)
    assert "Zorbex" not in page.text
    assert page.context["group"].wordings[0].explanation.ideas[0].finding.decided_by == "person"
    assert edit_values(item)[0].mark.text == text
    delete_student(student=student, actor=users["admin"])
    assert edit_values(item) == ()


def test_a_mark_on_a_graded_response_corrects_the_export_and_keeps_the_score(teacher, quiz):
    question = quiz.questions.first()
    pk = responses(question)[0].pk
    give(teacher, question, 0, 4)
    mark(teacher, question, 0, 0, states=False)
    result = Results().of([pk])[pk]
    assert (result.final_score, result.ideas) == (4, "The water evaporates into the air.")
    undo(teacher, question)
    assert Results().of([pk])[pk].ideas.startswith("The sun heats")


def test_the_doubts_come_nearest_one_half_first_and_each_is_asked_once(
    client_as, project, users, monkeypatch
):
    # However the judge is tuned, several findings are in doubt.
    monkeypatch.setattr(Finding, "is_unsure", property(lambda each: 0.05 < each.probability < 0.95))
    question = load_demo_quiz(project).questions.all()[1]
    teacher, distances = client_as("teacher"), []
    page = turn(teacher, question, doubts="on")
    classroom = classrooms.reading_of(classrooms.Pile(question.item, question)).classroom
    for doubt in classroom.doubts():
        [explanation] = classroom.explain(doubt.responses[:1], {}).values()
        distances += [abs(i.finding.probability - 0.5) for i in explanation.ideas if i.idea == doubt.idea.id]
    assert len(distances) > 1
    assert distances == sorted(distances)
    doubt = page.context["doubt"]
    page = send(teacher, question, "mark", marked=doubt.responses, idea=doubt.idea.id, doubts="on")
    assert (page.context["doubt"].responses, page.context["doubt"].idea.id) != (
        doubt.responses,
        doubt.idea.id,
    )


@pytest.mark.parametrize("fails", [False, True])
def test_grading_opens_on_the_quick_reading_and_is_told_of_the_full_one(teacher, quiz, monkeypatch, fails):
    question, started = quiz.questions.first(), []
    monkeypatch.setattr(classrooms, "_full", {})
    monkeypatch.setattr(
        classrooms, "in_thread", lambda work: started.append((work, Future())) or started[-1][1]
    )
    assert "first reading" in turn(teacher, question).text
    assert "first reading" in give(teacher, question, 0, 4).text
    assert "HX-Trigger" not in turn(teacher, question, "grade_ready")
    [(work, future)] = started
    future.set_exception(MemoryError()) if fails else future.set_result(work())
    assert classrooms._quick.keys().isdisjoint(classrooms._full) != fails
    assert "findings" in turn(teacher, question, "grade_ready")["HX-Trigger"]
    page = turn(teacher, question)
    assert "group" in page.context
    assert "first reading" not in page.text


def test_a_guest_grades_a_shared_item_but_has_no_door_to_its_scheme(client_as, users, quiz, item):
    users["guest"] = User.objects.create_user("guest")
    set_teacher(school_class=quiz.school_class, user=users["guest"], teaches=True, actor=None)
    question, door = quiz.questions.first(), reverse("scheme", args=[item.pk])
    for who, is_open in (("teacher", True), ("guest", False)):
        client = client_as(who)
        assert (door in turn(client, question).text) == is_open
        assert (door in client.get(quiz.get_absolute_url()).text) == is_open
        assert bool(turn(client, question, "grade_prices").context["form"].idea_rows) == is_open


def test_the_gradebook_and_a_students_page_show_only_whole_grades(teacher, quiz, item):
    first, second = quiz.questions.all()
    make_quiz(quiz.school_class, [item], [(BOTH,)], title="Retest")
    give(teacher, first, 0, 3, comment="Say why.", points=1)
    give(teacher, second, 0, 1)
    give(teacher, first, 2, 0)
    book = teacher.get(reverse("gradebook", args=[quiz.school_class_id])).context["page"]
    assert [([grade.total for grade in grades], share) for grades, share in book] == [
        ([4, None], 0.8),
        ([None, None], None),
        ([None, None], None),
    ]
    page = teacher.get(reverse("student", args=[responses(first)[0].student_id])).text
    assert "Say why. (-1)" in page
    assert "A dog" not in page


def test_the_chart_counts_findings_whatever_the_scores(teacher, quiz):
    question = quiz.questions.first()
    for row in range(3):
        give(teacher, question, row, 4)
    summary = turn(teacher, question, "grade_summary", brief="").context["summary"]
    assert [idea.stated for idea in summary.ideas] == [2, 1]


def pages(quiz):
    question, student = quiz.questions.first(), quiz.school_class.students.first()
    paths = ["/", *(reverse(name, args=[quiz.school_class_id]) for name in ("class", "gradebook"))]
    paths += [reverse(name, args=[quiz.pk]) for name in ("assignment", "learn")]
    paths += [reverse(f"question_grade{end}", args=[question.pk]) for end in ("", "_summary", "_prices")]
    return [*paths, f"{paths[-3]}?student={student.pk}", reverse("student", args=[student.pk])]


def test_her_pages_keep_their_queries_at_ten_times_the_size_and_speak_of_no_models(teacher, users, quiz):
    items, counts = [question.item for question in quiz.questions.all()], []
    large = make_class(quiz.school_class.project, users["teacher"], "8B", size=30)
    for each in (quiz, [make_quiz(large, items, ANSWERS * 10) for _ in range(10)][-1]):
        give(teacher, each.questions.first(), 0, 3, comment="Say why.", points=1)
        counts.append([])
        for path in pages(each):
            with CaptureQueriesContext(connection) as queries:
                text = teacher.get(path).text + teacher.get(path, headers=HTMX).text
            counts[-1].append(len(queries))
            assert not re.search(r"\b(runs?|models?(?! answer)|publish\w*|train\w*)\b", text, re.I), path
    assert counts[0] == counts[1]


def test_an_items_pages_lead_back_to_the_question_and_to_no_other_teachers(
    teacher, users, project, item, quiz
):
    again = make_quiz(make_class(project, users["teacher"], "8B"), [item])
    anothers = make_quiz(make_class(project, users["admin"], "8C"), [item])
    questions = [each.questions.first() for each in (quiz, again, anothers)]

    def ways_back(address):
        page = teacher.get(address).text
        return [reverse("question_grade", args=[each.pk]) in page for each in questions]

    [opened] = re.findall(r'href="([^"]+)">Key ideas in the workbench', turn(teacher, questions[0]).text)
    assert ways_back(opened) == [True, False, False]
    assert ways_back(reverse("scheme_history", args=[item.pk])) == [True, True, False]
    assert ways_back(f"{item.get_absolute_url()}?question={questions[2].pk}") == [False] * 3


def test_a_question_with_no_model_answer_says_so_and_leads_to_it(teacher, item, quiz):
    item.rubric = ""
    item.save()
    question = quiz.questions.first()
    edit, page = reverse("question_edit", args=[question.pk]), turn(teacher, question).text
    assert "only a guess" in page
    assert edit in page
    assert edit in teacher.get(quiz.get_absolute_url()).text


def test_an_empty_assignment_leads_to_each_way_of_getting_answers(teacher, item, quiz):
    empty = make_quiz(quiz.school_class, [item])
    assert reverse("assignment_upload", args=[empty.pk]) in teacher.get(empty.get_absolute_url()).text
    collect = teacher.get(reverse("collect", args=[empty.pk])).text
    [practice] = re.findall(r'href="([^"]+/practice/[^"]+)"', collect)
    assert teacher.get(unescape(practice)).context["practising"] == quiz.school_class


def test_a_question_with_its_passage_in_it_is_folded_so_that_the_responses_stay_in_sight(teacher, item, quiz):
    item.prompt = "It rained all night, and the yard was wet. " * 12 + "\n\nWhere did the puddle go?"
    item.save()
    [summary] = re.findall(
        r"<details><summary>(It rained.*?)</summary>", turn(teacher, quiz.questions.first()).text
    )
    assert len(summary) <= 200
    assert summary.endswith("Where did the puddle go?")
