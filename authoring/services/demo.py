"""The demo project."""

import csv
from pathlib import Path

from django.db import transaction

from authoring.models import Assignment, Attempt, AuditEntry, Item, Membership, Project, Role, User
from authoring.services.assignments import create_assignment
from authoring.services.attempts import add_attempt
from authoring.services.classes import create_class
from authoring.services.identity import describe
from authoring.services.imports.running import import_table
from authoring.services.new_items import create_item
from authoring.services.rosters import enrol
from scoring import items
from scoring.formats import read_items, read_table

DELETED = "Deleted the demo project"
FOLDER = Path(__file__).parents[1] / "demo"
DESCRIPTION = (
    "Three science items to try things on, and a class with a quiz to grade. "
    "The responses are model-written and model-labelled, so the figures here say nothing about accuracy."
)


def demo_items() -> dict[str, items.Item]:
    return {item.id: item for item in read_items(FOLDER / "items.csv")}


@transaction.atomic
def load_demo() -> None:
    """Make the demo project, unless there is one or it was deleted. Site admins are its admins."""
    if Project.objects.filter(is_demo=True).exists() or AuditEntry.objects.filter(action=DELETED).exists():
        return
    project = Project.objects.create(name="Demo: science", description=DESCRIPTION, is_demo=True)
    for user in User.objects.filter(is_superuser=True):
        Membership.objects.create(project=project, user=user, role=Role.ADMIN)
    for value in demo_items().values():
        load_demo_item(project, value)
    load_demo_quiz(project)


def load_demo_quiz(project: Project) -> Assignment:
    """Its class is shared, so whoever joins the project to teach can grade it."""
    school_class = create_class(project=project, name="Demo class", actor=None, shared=True)
    questions = read_items(FOLDER / "quiz-items.csv")
    quiz = create_assignment(
        school_class=school_class, title="Heat, seasons and speed", actor=None, questions=questions
    )
    _, *rows = csv.reader((FOLDER / "quiz.csv").read_text(encoding="utf-8").splitlines())
    people = [describe({"school_id": row[0]}) for row in rows]
    asked = list(quiz.questions.values_list("pk", flat=True))
    for student, (_, *texts) in zip(
        enrol(school_class=school_class, people=people, actor=None), rows, strict=True
    ):
        answers = dict(zip(asked, texts, strict=True))
        add_attempt(assignment=quiz, student=student, answers=answers, source=Attempt.Source.LINK)
    return quiz


def load_demo_item(project: Project, value: items.Item) -> Item:
    item = create_item(project=project, value=value, actor=None)
    import_table(project=project, table=read_table(FOLDER / "responses.csv"), actor=None, item=item)
    return item
