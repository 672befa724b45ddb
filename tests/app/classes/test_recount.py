"""Any order of imports, repeats, corrections, make-ups and undos gives the grades of a plain recount."""

import random
from itertools import product

import pytest

from authoring.models import Attempt, LmsMark, Response, Student
from authoring.services.assignments import create_assignment
from authoring.services.classes import create_class
from authoring.services.grades import grade_sheet
from authoring.services.imports.drafts import read_upload, start_draft
from authoring.services.imports.running import confirm_import
from authoring.services.imports.undo import undo_import
from authoring.services.imports.values import Choices
from tests.app.classes.exports import QUESTIONS, canvas

STEPS = 14
LMS_QUESTION = 3


def random_upload(rng):
    """Some rows of the quiz or of a make-up, and the questions of theirs that she imports."""
    quiz, questions = rng.choice([(8, (1, 2, 3))] * 3 + [(7, (1,)), (9, (2,))])
    sittings = rng.sample(
        [(student, attempt) for student in (1, 2, 3) for attempt in (1, 2)], rng.randint(1, 4)
    )
    rows = {
        sitting: {
            q: (rng.choice(["a", "a", "a", "b", "c"]), rng.choice([0.5, 1, 1.5, 2, 2, None]))
            for q in questions
        }
        for sitting in sittings
    }
    taken = questions if rng.random() < 0.8 else rng.sample(questions, 1)
    return quiz, questions, taken, rows


def recount(uploads):
    """Each student's total, from the uploads that stand and nothing else."""
    texts, marks = {}, {}
    for quiz, _, taken, rows in uploads:
        for (student, attempt), answers in rows.items():
            for question in taken:
                text, mark = answers[question]
                place = (student, (quiz, attempt), question)
                texts[place] = None if question == LMS_QUESTION else text
                if mark is not None:
                    marks[place, texts[place]] = mark
    totals = {}
    for student in {student for student, _, _ in texts}:
        attempts = {}
        for place, text in texts.items():
            if place[0] == student:
                attempts.setdefault(place[1], {})[place[2]] = marks.get((place, text))
        if any(None in each.values() for each in attempts.values()):
            totals[f"S {student}"] = None
            continue
        best = []
        for kind in set(map(frozenset, attempts.values())):
            rivals = [each for each in attempts.values() if set(each) == kind]
            top = max(sum(each.values()) for each in rivals)
            best.append([each for each in rivals if sum(each.values()) == top])
        totals[f"S {student}"] = max(
            sum(max(each.get(question, 0) for each in chosen) for question in QUESTIONS)
            for chosen in product(*best)
        )
    return totals


def bring(assignment, actor, upload):
    quiz, questions, taken, rows = upload
    cells = [
        (*sitting, *(cell for q in questions for cell in answers[q])) for sitting, answers in rows.items()
    ]
    kind, tables = read_upload([("quiz.csv", canvas(*cells, questions=questions, quiz=quiz))])
    names = {number: f"{quiz}{number}: {QUESTIONS[number]}" for number in questions}
    targets = {name: "mark" for number, name in names.items() if number == LMS_QUESTION}
    targets |= {name: "skip" for number, name in names.items() if number not in taken}
    for number in set(taken) - {LMS_QUESTION}:
        asked = assignment.questions.filter(wording=QUESTIONS[number]).first()
        targets |= {} if asked else {names[number]: "new"}
    school_class = assignment.school_class
    batch = start_draft(
        project=school_class.project, kind=kind, name="quiz.csv", content=tables, actor=actor,
        school_class=school_class, assignment=assignment, choices=Choices(for_class=True, targets=targets),
    )  # fmt: skip
    confirm_import(batch, tables, actor)
    return batch


@pytest.mark.parametrize("seed", range(8))
def test_grades_are_those_of_a_plain_recount(project, users, seed):
    rng, actor = random.Random(seed), users["teacher"]
    school_class = create_class(project=project, name="8A", actor=actor)
    assignment = create_assignment(school_class=school_class, title="Water", actor=actor)
    standing, seen = {}, []
    for _ in range(STEPS):
        if standing and rng.random() < 0.35:
            undone = rng.choice(list(standing))
            undo_import(undone, actor)
            del standing[undone]
        else:
            seen.append(rng.choice(seen) if seen and rng.random() < 0.3 else random_upload(rng))
            standing[bring(assignment, actor, seen[-1])] = seen[-1]
        grades = {grade.student.name: grade.total for grade in grade_sheet(assignment).grades}
        assert grades == recount(standing.values())
    for batch in rng.sample(list(standing), len(standing)):
        undo_import(batch, actor)
    left = (
        Response.every,
        Attempt.objects,
        LmsMark.objects,
        Student.objects,
        assignment.questions,
        project.items,
    )
    assert [rows.count() for rows in left] == [0] * len(left)
