import pytest

from authoring.models import Item
from tests.quizzes import make_class, make_quiz

BOTH = "The sun heats the water. The water evaporates into the air."
ANSWERS = [
    (BOTH, "Ice is less dense than water."),
    ("The sun heats the water.", ""),
    ("A dog drank it.", "It is cold."),
]


@pytest.fixture
def teacher(client_as):
    return client_as("teacher")


@pytest.fixture
def quiz(users, project, item):
    """Of two questions, to three students, of whom the second skipped one. The first is out of 4."""
    item.max_score = 4
    item.save()
    ice = Item.objects.create(
        project=project,
        name="ice",
        prompt="Why does ice float?",
        rubric="Ice is less dense than water.",
        max_score=1,
    )
    return make_quiz(make_class(project, users["teacher"]), [item, ice], ANSWERS)
