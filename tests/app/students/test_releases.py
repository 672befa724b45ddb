import pytest

from authoring.services.releases import release, released_grades_changed, released_sheet, take_back
from tests.quizzes import hand_in


@pytest.fixture
def announced():
    heard = []

    def listen(assignment_id, student_ids, **_):
        heard.append((assignment_id, student_ids))

    released_grades_changed.connect(listen)
    yield heard
    released_grades_changed.disconnect(listen)


def total(assignment, student):
    return released_sheet(assignment, student=student).grades[0].total


@pytest.mark.parametrize(
    ("machine", "released"),
    [
        ({"confidence": 0.95}, 3),
        ({"confidence": 0.6}, None),
        ({"confidence": 0.95, "review": True}, None),
        ({"confidence": 0.95, "flags": [{"kind": "off_topic"}]}, None),
    ],
)
def test_a_doubtful_score_is_held_back(answered, students, items, users, score, machine, released):
    score(students[0], items[0], 2)
    score(students[0], items[1], 1, **machine)
    assert released_sheet(answered) is None
    release(assignment=answered, actor=users["teacher"])
    assert total(answered, students[0]) == released
    score(students[0], items[1], 0)
    assert total(answered, students[0]) == 2


def test_a_waiver_covers_only_the_scores_that_she_saw(answered, students, items, users, score):
    score(students[0], items[0], 2)
    seen = score(students[0], items[1], 1, confidence=0.5)
    release(assignment=answered, actor=users["teacher"], waive=[seen.pk])
    assert total(answered, students[0]) == 3
    score(students[0], items[1], 0, confidence=0.5)
    assert total(answered, students[0]) is None


def test_a_doubt_about_her_worse_attempt_holds_the_grade(answered, students, items, users, score):
    for item in items:
        score(students[0], item, 1)
    hand_in(answered, students[0], ["It is lighter.", ""])
    score(students[0], items[0], 0, confidence=0.4)
    release(assignment=answered, actor=users["teacher"])
    assert total(answered, students[0]) is None


def test_changes_are_announced_only_while_released(answered, students, items, users, score, announced):
    score(students[0], items[0], 2)
    release(assignment=answered, actor=users["teacher"])
    score(students[1], items[0], 1)
    take_back(assignment=answered, actor=users["teacher"])
    score(students[1], items[0], 0)
    everyone = [student.pk for student in students]
    assert announced == [(answered.pk, everyone), (answered.pk, [students[1].pk]), (answered.pk, everyone)]
    assert released_sheet(answered) is None
