"""What a teacher works through: one class's responses to a question, or all of an item's that she may see."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.urls import reverse

from authoring.models import Assignment, Item, Question, Response, Student

# A question that a student skipped earns nothing, and needs no score.
UNGRADED = Q(human_score=None) & (Q(attempt=None) | ~Q(text=""))


@dataclass(frozen=True)
class Pile:
    item: Item
    question: Question | None = None

    @property
    def responses(self) -> QuerySet[Response]:
        if self.question is None:
            return self.item.readable_responses
        return handed_in(self.question.assignment).filter(item=self.item)

    def url(self, name: str = "grade", **query: Any) -> str:
        """Each of an item's grading routes has a twin for a question."""
        route, pk = (f"question_{name}", self.question.pk) if self.question else (name, self.item.pk)
        return reverse(route, args=[pk], query={key: value for key, value in query.items() if value})


class Progress(NamedTuple):
    """How many responses to one question are graded."""

    number: int
    question: Question
    graded: int
    total: int

    @property
    def left(self) -> int:
        return self.total - self.graded


def handed_in(assignment: Assignment) -> QuerySet[Response]:
    return Response.objects.filter(attempt__assignment=assignment, student__withdrawn=False)


def progress_of(assignment: Assignment) -> list[Progress]:
    """Each question's progress, in order. Those that the LMS marks are left out, but keep their numbers."""
    counts = (
        handed_in(assignment)
        .values_list("item")
        .annotate(graded=Count("pk", filter=~UNGRADED), total=Count("pk"))
    )
    by_item = {item: (graded, total) for item, graded, total in counts}
    questions = assignment.questions.select_related("item").defer("item__stimulus", "item__rubric")
    return [
        Progress(number, question, *by_item.get(question.item_id, (0, 0)))
        for number, question in enumerate(questions, 1)
        if question.item_id
    ]


def next_unfinished(progress: list[Progress], after: Question | None = None) -> Progress | None:
    """The first question after that one with something to grade, going round at the end."""
    at = next((at + 1 for at, each in enumerate(progress) if each.question == after), 0)
    return next((each for each in progress[at:] + progress[:at] if each.left), None)


class Paper(NamedTuple):
    """One student's responses to an assignment."""

    student: Student
    responses: dict[int, Response]
    """By item. Of several attempts: one that is not graded yet, or else the best."""
    left: set[int]
    """The items that she has a response to grade for."""


def papers_of(assignment: Assignment) -> list[Paper]:
    """The papers of the students who handed in, in the roster's order."""
    papers: dict[int, Paper] = {}
    rows = (
        handed_in(assignment).select_related("student").defer("text", "groups").annotate(is_ungraded=UNGRADED)
    )
    for row in sorted(rows, key=lambda row: (row.is_ungraded, row.human_score or 0, -row.pk)):
        assert row.student
        paper = papers.setdefault(row.student.pk, Paper(row.student, {}, set()))
        paper.responses[row.item_id] = row
        if row.is_ungraded:
            paper.left.add(row.item_id)
    return sorted(papers.values(), key=lambda paper: paper.student.roster_order())


def next_on_papers(assignment: Assignment, student_id: int | None) -> tuple[Question, Student] | None:
    """The next thing to grade: on this student's paper while it has any, and then on those after it."""
    papers, questions = papers_of(assignment), list(assignment.questions.all())
    at = next((at for at, paper in enumerate(papers) if paper.student.pk == student_id), 0)
    left = (
        (q, paper.student)
        for paper in papers[at:] + papers[:at]
        for q in questions
        if q.item_id in paper.left
    )
    return next(left, None)
