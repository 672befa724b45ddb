"""What is handed back to a student: her marks, reasons and comments, on a page or on paper."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction
from msgspec.structs import replace

from authoring.models import Assignment, Item, Question, Response, User
from authoring.models.releases import RegradeRequest
from authoring.services.answering import hand_in_overdue
from authoring.services.exports.results import Results
from authoring.services.feedback import earns_feedback
from authoring.services.grades import Grade, GradeSheet, QuestionGrade
from authoring.services.openings import close_quiz
from authoring.services.reasons import Reasons, agreeing_with, reasons_of
from authoring.services.regrades import MAX_REQUESTS
from authoring.services.releases import release
from authoring.services.student_links import make_links
from authoring.services.student_models import ModelLoading, explainers_of
from scoring.meaning import Finding

if TYPE_CHECKING:
    from scoring.training import Explanation

_AS_A_WHOLE = "This mark was given for the answer as a whole. Ask your teacher what would improve it."


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    number: int
    question: Question
    answer: QuestionGrade
    response: Response | None
    reasons: Reasons
    """Those that a person gave."""
    explanation: "Explanation | None"
    summary: str
    """Why it lost marks, as an export says. Empty where the reasons are not to be shown."""
    regrades: list[RegradeRequest]

    @property
    def last_reason(self) -> str:
        """What to say where it lost marks, and nothing else on its page says why."""
        ideas = self.explanation.ideas if self.explanation else ()
        is_told = any(each.found == each.misconception for each in ideas) or self.advice or self.regrades
        return "" if is_told or self.reasons.deductions or self.reasons.comment else self.summary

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
    is_waiting: bool
    """Whether a model that would highlight some of it is still loading."""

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


def papers(sheet: GradeSheet, *, shows_reasons: bool, patience: float) -> list[MarkedPaper]:
    """One for each student of the sheet who has handed in.

    An answer shows the findings that its teacher saw. Any other waits so many seconds for a model.
    """
    grades = [grade for grade in sheet.grades if grade.answers]
    ids = [each.response_id for grade in grades for each in grade.answers.values() if each.response_id]
    responses, given = Response.objects.in_bulk(ids), reasons_of(ids)
    results = Results().of(ids) if shows_reasons else {}
    unread = {
        row.item_id
        for pk, row in responses.items()
        if shows_reasons and row.text and row.score is not None and not given.get(pk, Reasons()).ideas
    }
    items = [each.item for each in sheet.questions if each.item and each.item_id in unread]
    try:
        explainers, is_waiting = explainers_of(items, patience), False
    except ModelLoading:
        explainers, is_waiting = {}, True
    regrades = defaultdict(list)
    asked = RegradeRequest.objects.filter(question__assignment=sheet.assignment)
    for request in asked.filter(student__in=[grade.student for grade in grades]):
        regrades[request.student_id, request.question_id].append(request)

    def marked(number: int, question: Question, grade: Grade) -> MarkedAnswer:
        answer, item = grade.answers[question.pk], question.item
        response = responses.get(answer.response_id or 0)
        reasons, explanation, summary = Reasons(), None, ""
        if response and item and answer.points is not None:
            reasons, score = given.get(response.pk, reasons), response.score or 0
            if shows_reasons and response.text:
                if reasons.ideas:
                    explanation = _as_graded(reasons, score)
                elif explain := explainers.get(item.pk):
                    explanation = _for_student(explain(response.text), score, item)
                if score < item.max_score:
                    summary = results[response.pk].feedback or _AS_A_WHOLE
        asked = regrades[grade.student.pk, question.pk]
        return MarkedAnswer(number, question, answer, response, reasons, explanation, summary, asked)

    numbered = list(enumerate(sheet.questions, 1))
    return [
        MarkedPaper(
            grade, [marked(n, each, grade) for n, each in numbered if each.pk in grade.answers], is_waiting
        )
        for grade in grades
    ]


def owed_reasons(sheet: GradeSheet) -> list[tuple[Question, Response]]:
    """The answers that were graded below the top score, with nothing to tell their students why."""
    asked = {
        answer.response_id: question
        for question in sheet.questions
        for grade in sheet.grades
        if (answer := grade.answers.get(question.pk)) and answer.response_id and answer.points is not None
    }
    replied = RegradeRequest.objects.filter(question__assignment=sheet.assignment).exclude(replied_at=None)
    owed = Response.objects.exclude(text="").in_bulk(
        [pk for pk, each in reasons_of(asked).items() if each.is_owed]
    )
    told = set(replied.values_list("question", "student"))
    return [
        (each, owed[pk])
        for pk, each in asked.items()
        if pk in owed and (each.pk, owed[pk].student_id) not in told
    ]


def _as_graded(reasons: Reasons, score: float) -> "Explanation | None":
    """She has confirmed these findings, so none is in doubt."""
    from scoring.training import Explanation, IdeaEvidence, MachineScore

    ideas = tuple(
        IdeaEvidence(
            finding=Finding(
                idea=each.idea,
                verdict=each.verdict,
                probability=float(each.found),
                decided_by="person",
                spans=each.spans,
                reason=each.reason,
            ),
            label=each.label,
            misconception=each.misconception,
            feedback=each.comment,
            coverage=0,
        )
        for each in reasons.agreeing
    )
    machine = MachineScore(score=score, raw_score=score, confidence=1)
    return Explanation(machine=machine, ideas=ideas, repairs=()) if ideas else None


def _for_student(explanation: "Explanation", score: float, item: Item) -> "Explanation | None":
    """Only what agrees with the mark, and none of the notes that are meant for a teacher."""
    machine = explanation.machine
    is_far = abs(score - machine.score) > (item.max_score - item.min_score) / 2
    if is_far or any(flag.withholds for flag in machine.flags):
        return None
    ideas = agreeing_with(score, explanation.ideas, item.min_score, item.max_score)
    return replace(
        explanation, ideas=ideas, patterns=(), ignored=(), machine=replace(machine, flags=(), rules=())
    )
