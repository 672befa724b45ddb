"""What a student is told of a score that was given on the grading page."""

import pytest
from django.urls import reverse

from authoring.services import hand_back
from authoring.services.exports.results import Results
from authoring.services.releases import release
from authoring.services.student_links import make_links
from tests.app.grading.turns import give, responses
from tests.app.students.tabs import page_of

AS_A_WHOLE = "for the answer as a whole"


@pytest.mark.parametrize(
    ("row", "score", "comment", "told", "untold", "is_owed"),
    [
        (0, 4, "", ['<mark class="found', "✓ Stated"], ["Not stated", AS_A_WHOLE], False),
        (0, 3, "", ["✓ Stated", AS_A_WHOLE], ["Not stated"], True),
        (0, 3, "Untidy.", ["✓ Stated", "Untidy."], [AS_A_WHOLE], False),
        (0, 1, "", [AS_A_WHOLE], ["✓ Stated"], True),
        (1, 2, "", ["✓ Stated", "Not stated", "evaporates"], [AS_A_WHOLE], False),
        (1, 3, "", ["✓ Stated", "Not stated"], [AS_A_WHOLE], False),
        (1, 4, "", ["✓ Stated"], ["Not stated", AS_A_WHOLE], False),
        (2, 0, "", ["Not stated"], [AS_A_WHOLE], False),
        (2, 3, "", [AS_A_WHOLE], ["Not stated"], True),
    ],
)
def test_a_student_sees_what_her_teacher_saw_and_every_lost_mark_is_accounted_for(
    teacher, users, quiz, monkeypatch, row, score, comment, told, untold, is_owed
):
    question, asked_of_a_model = quiz.questions.first(), []
    monkeypatch.setattr(hand_back, "explainers_of", lambda items, _: asked_of_a_model.extend(items) or {})
    give(teacher, question, row, score, comment=comment)
    make_links(school_class=quiz.school_class, actor=users["teacher"])
    release(assignment=quiz, actor=users["teacher"], shows_reasons=True)
    response = responses(question)[row]
    page = page_of(quiz, response.student).text
    assert [each for each in [*told, *untold, "Not sure"] if each in page] == told
    assert not asked_of_a_model
    assert bool(Results().of([response.pk])[response.pk].feedback) == (score < 4 and not is_owed)
    warning = "1 answer loses marks with no reason"
    assert (warning in teacher.get(reverse("hand_back", args=[quiz.pk])).text) == is_owed
