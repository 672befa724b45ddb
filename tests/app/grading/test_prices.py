"""Deductions, and repricing them and key ideas."""

import pytest
from django.urls import reverse

from authoring.models import Question, User
from authoring.models.grading import Deduction
from authoring.services.classes import set_teacher
from authoring.services.exports.results import Results
from authoring.services.releases import release
from authoring.services.values import edit_values
from scoring.items import Scale
from tests.app.forms import form_of
from tests.app.grading.conftest import BOTH
from tests.app.grading.turns import give, responses, scores, turn, undo
from tests.quizzes import make_class, make_quiz


@pytest.fixture
def question(quiz):
    return quiz.questions.first()


def prices(client, question):
    return client.get(reverse("question_grade_prices", args=[question.pk]))


def preview(page, **changes):
    return form_of(page, "seen")(preview="on", **changes)


def save(page, **changes):
    ticked = [each.pk for each in page.context["effects"] if each.ticked]
    return form_of(page, "seen")(saw=page.context["saw"], **{"assignments": ticked} | changes)


def deduct(client, question, row, score, points=1, **more):
    give(client, question, row, score, comment="Name the gas.", points=points, **more)
    return Deduction.objects.get().pk


def exported(question, row):
    pk = responses(question)[row].pk
    return Results().of([pk])[pk]


def test_a_score_by_hand_is_explained_in_the_export(teacher, question):
    page = prices(teacher, question)
    missed = page.context["form"].idea_rows[1].comment.name
    save(preview(page, **{missed: "Where did it go?"}))
    pk = deduct(teacher, question, 0, 3)
    give(teacher, question, 1, 1, deductions=pk, comment="See me.")
    assert exported(question, 0).feedback == "Name the gas. (-1)"
    result = exported(question, 1)
    assert (result.score_source, result.ideas) == ("person", "The sun heats the water.")
    assert result.feedback == "Where did it go? Name the gas. (-1) See me."


def test_repricing_a_deduction_is_previewed_saved_and_undone(teacher, question):
    pk = deduct(teacher, question, 0, 3)
    give(teacher, question, 1, 2)
    give(teacher, question, 2, 0, deductions=pk, offered=0)
    page = preview(prices(teacher, question), **{f"points-{pk}": "-2"})
    [effect] = page.context["effects"]
    assert ([each.score for each in effect.examples], effect.reworded) == ([2], 1)
    assert scores(question) == [3, 2, 0]
    save(page)
    assert (scores(question), exported(question, 0).feedback) == ([2, 2, 0], "Name the gas. (-2)")
    save(preview(prices(teacher, question), **{f"points-{pk}": 0}))
    assert scores(question) == [4, 2, 0]
    for left, price in (([2, 2, 0], 2), ([3, 2, 0], 1)):
        undo(teacher, question)
        assert (scores(question), Deduction.objects.get().points) == (left, price)


def test_repricing_an_idea_moves_only_the_scores_that_came_from_the_ideas(teacher, question, item):
    for row, score in enumerate((4, 2, 1)):
        give(teacher, question, row, score)
    page = prices(teacher, question)
    heat, gone = (row.points for row in page.context["form"].idea_rows)
    assert (heat.value(), gone.value()) == ("2", "2")
    save(preview(page, **{heat.name: 1, gone.name: 3}))
    assert scores(question) == [4, 1, 1]
    assert [row.points.value() for row in prices(teacher, question).context["form"].idea_rows] == ["1", "3"]
    undo(teacher, question)
    assert (scores(question), edit_values(item)) == ([4, 2, 1], ())


def test_what_she_changes_after_the_preview_is_previewed_in_its_turn(teacher, question):
    pk = deduct(teacher, question, 0, 3)
    page = save(preview(prices(teacher, question), **{f"points-{pk}": 2}), **{f"points-{pk}": 3})
    assert (scores(question)[0], page.context["effects"][0].examples[0].score) == (3, 1)


def test_other_classes_change_only_if_they_are_hers_and_not_handed_back(
    teacher, client_as, users, question, item
):
    pk = deduct(teacher, question, 0, 3)
    users["colleague"] = User.objects.create_user("colleague")
    # She took the deduction up while she taught its class too.
    shared = {"school_class": question.assignment.school_class, "user": users["colleague"], "actor": None}
    set_teacher(teaches=True, **shared)
    others = []
    for name, who in (("8B", "teacher"), ("8C", "teacher"), ("9A", "colleague")):
        others.append(
            make_quiz(make_class(item.project, users[who], name), [item], [(BOTH,)]).questions.get()
        )
        give(client_as(who), others[-1], 0, 3, deductions=pk)
    set_teacher(teaches=False, **shared)
    release(assignment=others[1].assignment, actor=users["teacher"])
    page = preview(prices(teacher, question), **{f"points-{pk}": 2})
    assert [effect.ticked for effect in page.context["effects"]] == [True, False, True]
    save(page, assignments=[each.assignment_id for each in (question, others[0], others[2])])
    assert [scores(each)[0] for each in (question, *others)] == [2, 2, 3, 3]
    save(prices(client_as("colleague"), others[2]))
    assert scores(others[2]) == [2]


def test_two_tabs_keep_each_others_prices_and_clash_on_the_same_one(teacher, question):
    pk = deduct(teacher, question, 0, 3)
    one, two, three = (prices(teacher, question) for _ in range(3))
    give(teacher, question, 1, 1, comment="Spelling.", points=1)
    save(preview(one, **{f"points-{pk}": 2}))
    save(preview(two, **{f"comment-{pk}": "Which gas?"}))
    assert list(Deduction.objects.values_list("comment", "points", "retired")) == [
        ("Which gas?", 2, False),
        ("Spelling.", 1, False),
    ]
    assert preview(three, **{f"points-{pk}": 3}).status_code == 409


def test_a_deduction_is_not_learned_and_then_taken_off_again(teacher, users, question, item):
    pk = deduct(teacher, question, 0, 3, offered=4)
    student = question.assignment.school_class.students.last()
    twin = responses(question)[2].attempt.responses.filter(item=item)
    twin.update(text=BOTH.lower())
    at = turn(teacher, question, student=student.pk).context
    assert (at["offered"], at["taken"], at["score"]) == (4, {pk}, 3)


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"points": 1}, "Write a comment"),
        ({"points": "0,5", "comment": "Half."}, "in steps of 1"),
        ({"points": 9, "comment": "All."}, "takes off 0 to 4"),
        ({"points": "nan", "comment": "What."}, "Enter a number"),
        ({"points": 2, "comment": "Two."}, "the highest score is 2"),
    ],
)
def test_a_bad_deduction_is_refused_and_nothing_is_stored(teacher, question, sent, message):
    assert message in give(teacher, question, 0, 3, **sent).text
    assert (scores(question)[0], Deduction.objects.count()) == (None, 0)


def test_half_points_are_allowed_in_the_preview_or_later(teacher):
    for halves, step in (({"halves": "on"}, 0.5), ({}, 1)):
        page = teacher.post(reverse("upload_new"), {"text": f"It is {step}.\nIt sinks."}, follow=True)
        form_of(page, "shown_target")(confirm="", target="new", **{"maximum-0": 3}, **halves)
        question = Question.objects.latest("pk")
        assert question.item.scale == Scale(0, 3, step)
    form_of(teacher.get(reverse("question_edit", args=[question.pk])), "points")(halves="on")
    give(teacher, question, 0, 2.5, comment="Units.", points="0,5")
    assert scores(question)[0] == 2.5
