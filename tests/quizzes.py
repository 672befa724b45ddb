"""A class with a quiz, for the tests of any folder. The students are ids."""

from authoring.models import Attempt
from authoring.services.assignments import create_assignment
from authoring.services.attempts import add_attempt
from authoring.services.classes import create_class
from authoring.services.identity import describe
from authoring.services.rosters import enrol


def make_class(project, teacher, name="8A", size=3):
    """Its students are "8A 1", with the address 8a-1@example.org, and so on."""
    school_class = create_class(project=project, name=name, term="Spring", actor=teacher)
    people = [describe({"email": f"{name}-{n}@example.org"}, name=f"{name} {n}") for n in range(1, size + 1)]
    enrol(school_class=school_class, people=people, actor=teacher)
    return school_class


def make_quiz(school_class, items, answers=(), title="Quiz"):
    """`answers` has a row of texts for each of the first students, with a text for each item."""
    actor = school_class.teachers.first()
    assignment = create_assignment(school_class=school_class, title=title, actor=actor, questions=items)
    for student, texts in zip(school_class.students.order_by("pk"), answers, strict=False):
        hand_in(assignment, student, texts)
    return assignment


def hand_in(assignment, student, texts):
    """A text of None leaves its question out, as a make-up does."""
    asked = zip(assignment.questions.exclude(item=None), texts, strict=True)
    answers = {question.pk: text for question, text in asked if text is not None}
    return add_attempt(assignment=assignment, student=student, answers=answers, source=Attempt.Source.LINK)
