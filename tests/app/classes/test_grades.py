from itertools import permutations

import pytest

from authoring.models import Attempt, LmsMark, Response
from authoring.services.attempts import add_attempt
from authoring.services.grades import QuestionGrade, best_answers, grade_sheet, grade_sheets
from scoring import InputError
from tests.quizzes import hand_in, make_class, make_quiz


def totals(assignment):
    return [(grade.status, grade.total) for grade in grade_sheet(assignment).grades]


def score(text, points, by="human_score"):
    Response.objects.filter(text=text).update(**{by: points})


@pytest.mark.parametrize(
    ("attempts", "drawn", "wanted"),
    [
        ([{1: 2, 2: 1}, {1: 0, 2: 2}], (), {1: 2, 2: 1}),
        ([{1: 2, 2: 0}, {2: 1}], (), {1: 2, 2: 1}),
        ([{1: 2, 2: 2}, {2: 1}], (), {1: 2, 2: 2}),
        ([{1: 2, 2: 0}, {1: 0, 2: 2}, {2: 2}], (), {1: 2, 2: 2}),
        ([{1: 2, 2: 0}, {1: 0, 2: 2}, {1: 2}], (), {1: 2, 2: 2}),
        ([{1: 1}, {2: 2}], (), {1: 1, 2: 2}),
        ([{1: 2, 2: 2}, {1: 0, 2: None}], (), {1: 0, 2: None}),
        ([{1: 2, 2: 2}, {2: None}], (), {1: 2, 2: None}),
        ([{1: 1, 2: 2}, {1: 2, 3: 0}], (2, 3), {1: 1, 2: 2}),
        ([{1: 1, 2: 1}, {3: 2}], (2, 3), {1: 1, 2: 1}),
    ],
    ids=["best whole", "make-up", "worse make-up", "tie", "mirrored tie", "in two parts", "unscored",
         "unscored make-up", "drawn", "drawn make-up"],
)  # fmt: skip
def test_which_answers_count_in_any_order(attempts, drawn, wanted):
    for order in permutations(attempts):
        given = [{pk: QuestionGrade(points, "person") for pk, points in each.items()} for each in order]
        assert {pk: answer.points for pk, answer in best_answers(given, drawn).items()} == wanted


def test_a_grade_is_a_number_only_once_it_is_complete(school_class, items):
    quiz = make_quiz(school_class, items, [("a", "b"), ("c", "")])
    score("a", 2)
    score("c", 1, by="machine_score")
    assert totals(quiz) == [("incomplete", None), ("complete", 1), ("missing", None)]
    score("b", 3)
    score("c", 0)
    assert totals(quiz)[:2] == [("complete", 5), ("complete", 0)]


def test_a_question_that_nobody_has_answered_holds_every_grade_back(school_class, items):
    quiz = make_quiz(school_class, items, [("a", None), ("a", None)])
    score("a", 2)
    assert totals(quiz)[:2] == [("incomplete", None)] * 2
    hand_in(quiz, school_class.students.first(), (None, "b"))
    score("b", 4)
    assert totals(quiz)[:2] == [("complete", 6), ("complete", 2)]


def test_points_scale_the_scores_and_the_marks_of_the_lms_are_added(school_class, items):
    quiz = make_quiz(school_class, items[:1], [("a",), ("a",)])
    quiz.questions.update(points=5)
    other = quiz.questions.create(position=2, label="A choice", points=1)
    first, second = quiz.attempts.order_by("pk")
    for attempt, points in ((first, 0), (first, 1), (first, None), (second, None)):
        LmsMark.objects.create(attempt=attempt, question=other, points=points)
    score("a", 1)
    assert (grade_sheet(quiz).possible, totals(quiz)[:2]) == (6, [("complete", 3.5), ("incomplete", None)])


def test_grades_take_the_same_queries_for_any_number(project, users, items, django_assert_num_queries):
    school_class = make_class(project, users["teacher"], size=10)
    quizzes = [make_quiz(school_class, items, [("a", "b")] * 10) for _ in range(3)]
    for some in (quizzes[:1], quizzes):
        with django_assert_num_queries(5):
            assert [sheet.handed_in for sheet in grade_sheets(some)] == [10] * len(some)


def test_an_attempt_that_is_sent_twice_is_stored_once(project, users, school_class, items):
    quiz = make_quiz(school_class, items)
    sent = {"assignment": quiz, "source": Attempt.Source.LINK, "key": "k"}
    for text in ("first", "second"):
        add_attempt(student=school_class.students.first(), answers={quiz.questions.first().pk: text}, **sent)
    assert [response.text for response in Response.objects.all()] == ["first"]
    with pytest.raises(InputError, match="not in this assignment's class"):
        hand_in(quiz, make_class(project, users["teacher"], "8B").students.first(), "ab")
