import pytest

from authoring.models import Item, Job, MachineScore, Run
from authoring.services.openings import open_quiz
from authoring.services.scores import add_machine_scores, give_score
from tests.quizzes import make_class, make_quiz

RUBRIC = "Ice is less dense than liquid water."


@pytest.fixture
def items(project):
    asked = {"float": "Why does ice float?", "salt": "What does salt do to ice?"}
    rubrics = {"float": RUBRIC, "salt": "Salt lowers the freezing point."}
    return [
        Item.objects.create(project=project, name=name, prompt=prompt, rubric=rubrics[name], max_score=2)
        for name, prompt in asked.items()
    ]


@pytest.fixture
def school_class(project, users):
    return make_class(project, users["teacher"])


@pytest.fixture
def students(school_class):
    return list(school_class.students.order_by("pk"))


@pytest.fixture
def answered(school_class, items):
    """The first two students have answered, and nothing is scored."""
    answers = [
        ["Ice is less dense than water.", "It turns it blue."],
        ["Because of magnets.", "It melts it."],
    ]
    return make_quiz(school_class, items, answers)


@pytest.fixture
def score(users):
    """Scores a student's latest answer to an item: as her teacher or, with a confidence, as a model."""

    def score(student, item, points, confidence=None, comment="", **machine):
        response = student.responses.filter(item=item).latest("pk")
        if confidence is None:
            teacher = users["teacher"]
            return give_score(
                responses=[response], score=points, source="grading", actor=teacher, comment=comment
            )[0]
        run = Run.objects.create(
            item=item, job=Job.objects.create(project=item.project, state=Job.State.DONE)
        )
        row = MachineScore(
            response=response, run=run, score=points, raw_score=points, confidence=confidence, **machine
        )
        add_machine_scores([row])
        return response.machine_scores.latest("pk")

    return score


@pytest.fixture
def quiz(school_class, items, users):
    """It is open, with one attempt."""
    assignment = make_quiz(school_class, items)
    open_quiz(assignment=assignment, actor=users["teacher"])
    return assignment
