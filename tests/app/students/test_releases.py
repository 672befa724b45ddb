import pytest

from authoring.services.assignments import add_question
from authoring.services.deletion import delete_item
from authoring.services.items import update_item
from authoring.services.referrals import refer_within_budget
from authoring.services.releases import release, released_grades_changed, released_sheet, take_back
from authoring.services.rosters import change_student, student_fields
from scoring.items import Item, Scale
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


def test_whatever_changes_a_released_grade_announces_it(answered, students, items, users, score, announced):
    teacher = users["teacher"]
    for student in students[:2]:
        score(student, items[0], 2)
        score(student, items[1], 1, confidence=0.9)
    release(assignment=answered, actor=teacher)

    def rescale():
        items[0].max_score = 4
        update_item(item=items[0], actor=teacher)

    def withdraw(withdrawn):
        typed = student_fields(students[0]) | {"withdrawn": withdrawn}
        change_student(student=students[0], typed=typed, actor=teacher)

    def grades():
        return {(each.student.pk, each.total, each.possible) for each in released_sheet(answered).grades}

    added = Item(id="steam", prompt="What is steam?", scale=Scale(0, 1))
    changes = {
        "a larger review budget": lambda: refer_within_budget(items[1], 100),
        "a smaller review budget": lambda: refer_within_budget(items[1], 0),
        "an item's new scale": rescale,
        "a deleted item": lambda: delete_item(item=items[1], actor=teacher),
        "a new question": lambda: add_question(assignment=answered, item=added, actor=teacher),
        "its first answer": lambda: hand_in(answered, students[2], ["It is lighter.", "A gas."]),
        "a return to the class": lambda: withdraw(False),
    }
    unannounced = []
    for name, change in changes.items():
        if name == "a return to the class":
            withdraw(True)
        before = grades()
        announced.clear()
        change()
        changed = {student for student, *_ in grades() - before}
        assert changed, name
        if not changed <= {student for _, ids in announced for student in ids}:
            unannounced.append(name)
    assert not unannounced
