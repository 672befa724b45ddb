"""What is handed back to a student: her marks, reasons and comments, on a page or on paper."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction
from msgspec.structs import replace

from authoring.models import Assignment, Item, Question, Response, User
from authoring.models.releases import RegradeRequest
from authoring.services.answering import hand_in_overdue
from authoring.services.feedback import earns_feedback
from authoring.services.grades import Grade, GradeSheet, QuestionGrade
from authoring.services.openings import close_quiz
from authoring.services.reasons import Reasons, reasons_of
from authoring.services.regrades import MAX_REQUESTS
from authoring.services.releases import release
from authoring.services.student_links import make_links
from authoring.services.student_models import explainers_of

if TYPE_CHECKING:
    from scoring.training import Explanation, IdeaEvidence

Explainers = Mapping[int, Callable[[str], "Explanation"]]


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    number: int
    question: Question
    answer: QuestionGrade
    response: Response | None
    reasons: Reasons
    """Those that a person gave."""
    explanation: "Explanation | None"
    regrades: list[RegradeRequest]

    @property
    def advice(self) -> list[str]:
        """The teacher's comments on the key ideas that cost marks."""
        if self.reasons.ideas or not self.explanation:
            return list(self.reasons.advice)
        is_top = self.answer.points == self.question.points
        due = (
            each
            for each in self.explanation.ideas
            if earns_feedback(each.misconception, found=each.found, is_top=is_top)
        )
        return list(dict.fromkeys(each.feedback for each in due if each.feedback))

    @property
    def deductions(self) -> list[tuple[str, float]]:
        """Each one's comment, and what it took in this assignment's points."""
        worth = self.question.points_per_score
        return [(each.comment, round(each.points * worth, 2)) for each in self.reasons.deductions]

    @property
    def may_ask(self) -> bool:
        is_marked = self.response is not None and self.answer.points is not None
        return (
            is_marked and len(self.regrades) < MAX_REQUESTS and all(each.replied_at for each in self.regrades)
        )


@dataclass(frozen=True, slots=True)
class MarkedPaper:
    grade: Grade
    answers: list[MarkedAnswer]

    @property
    def has_reasons(self) -> bool:
        return any(each.explanation for each in self.answers)


@transaction.atomic
def hand_back(
    *, assignment: Assignment, actor: User, shows_reasons: bool, takes_regrades: bool, waive: Collection[int]
) -> None:
    """Release an assignment and close its quiz, since one student's results would give answers away."""
    release(
        assignment=assignment,
        actor=actor,
        shows_reasons=shows_reasons,
        takes_regrades=takes_regrades,
        waive=waive,
    )
    close_quiz(assignment=assignment, actor=actor)
    hand_in_overdue(assignment)
    make_links(school_class=assignment.school_class, actor=actor)


def explainers_for(sheet: GradeSheet, patience: float) -> Explainers:
    """Raises `ModelLoading` if the questions' models take more than `patience` seconds to load."""
    return explainers_of([question.item for question in sheet.questions if question.item], patience)


def papers(sheet: GradeSheet, explainers: Explainers) -> list[MarkedPaper]:
    """A marked paper for each student of the sheet who has handed in."""
    grades = [grade for grade in sheet.grades if grade.answers]
    ids = [each.response_id for grade in grades for each in grade.answers.values() if each.response_id]
    responses, given = Response.objects.in_bulk(ids), reasons_of(ids)
    regrades = defaultdict(list)
    asked = RegradeRequest.objects.filter(question__assignment=sheet.assignment)
    for request in asked.filter(student__in=[grade.student for grade in grades]):
        regrades[request.student_id, request.question_id].append(request)

    def marked(number: int, question: Question, grade: Grade) -> MarkedAnswer:
        answer, item = grade.answers[question.pk], question.item
        response = responses.get(answer.response_id or 0)
        reasons, explanation = Reasons(), None
        if response and item and answer.points is not None:
            reasons = given.get(response.pk, reasons)
            if response.text and (explain := explainers.get(item.pk)):
                explanation = _for_student(explain(response.text), reasons, response.score or 0, item)
        asked = regrades[grade.student.pk, question.pk]
        return MarkedAnswer(number, question, answer, response, reasons, explanation, asked)

    numbered = list(enumerate(sheet.questions, 1))
    return [
        MarkedPaper(grade, [marked(n, each, grade) for n, each in numbered if each.pk in grade.answers])
        for grade in grades
    ]


def _for_student(
    explanation: "Explanation", reasons: Reasons, score: float, item: Item
) -> "Explanation | None":
    """The evidence that agrees with the score and with the teacher, without the notes for her."""
    machine = explanation.machine
    is_far = abs(score - machine.score) > (item.max_score - item.min_score) / 2
    if (is_far and not reasons.by_ideas) or any(flag.withholds for flag in machine.flags):
        return None
    as_she_saw = {idea.label: idea.verdict == "stated" for idea in reasons.ideas}

    def agrees(idea: "IdeaEvidence") -> bool:
        if as_she_saw.get(idea.label, idea.found) != idea.found:
            return False
        # Full marks have missed nothing, and no marks have earned nothing.
        earns = idea.found != idea.misconception
        return reasons.by_ideas or score != (item.min_score if earns else item.max_score)

    ideas = tuple(filter(agrees, explanation.ideas))
    return replace(
        explanation, ideas=ideas, patterns=(), ignored=(), machine=replace(machine, flags=(), rules=())
    )
