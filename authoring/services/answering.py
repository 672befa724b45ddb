"""A student's answers on their way to an attempt. Nothing that reaches the server is dropped unseen.

Each save says which text its page last had from the server, and which page it is. A text that the page
never showed is set aside, not overwritten. One that comes when she can no longer answer is kept as late.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from authoring.models import Assignment, Attempt, Question, Response, Student, User
from authoring.models.quizzes import DraftAnswer
from authoring.services.allowances import ANSWERED_HERE, Allowance, allowance_of, allowances
from authoring.services.attempts import add_attempt
from authoring.services.audit import audit
from authoring.services.concerns import screen_row
from authoring.services.locks import lock
from authoring.services.versions import changed_since, version_of
from scoring import InputError

MAX_SET_ASIDE = 10


@dataclass(frozen=True, slots=True)
class PageSave:
    """The answers that one quiz page sent."""

    texts: Mapping[int, str]
    """By the id of the question."""
    seen: Mapping[int, str]
    tab: str
    sequence: int
    attempt: int
    """The number of the attempt that the page was for."""
    is_recovered: bool = False
    """Whether a page that has gone left it on her device, so that what was saved since is likely newer."""


@dataclass(slots=True)
class AnswerBox:
    """One question, with what she has written for it so far."""

    question: Question
    handed_in: str
    draft: DraftAnswer | None

    @property
    def text(self) -> str:
        return self.draft.text if self.draft else self.handed_in

    @property
    def set_aside(self) -> list[str]:
        return list(self.draft.set_aside) if self.draft else []

    @property
    def version(self) -> str:
        return version_of({"text": self.text})


def answer_boxes(assignment: Assignment, student: Student) -> list[AnswerBox]:
    """A box for each question. A further attempt starts with the texts of her last."""
    hers = Response.objects.filter(
        student=student, attempt__assignment=assignment, attempt__source__in=ANSWERED_HERE
    )
    handed_in = dict(hers.order_by("attempt").values_list("item", "text"))
    drafts = {each.question_id: each for each in student.drafts.filter(question__assignment=assignment)}
    questions = assignment.questions.exclude(item=None).select_related("item").defer("item__rubric")
    return [AnswerBox(each, handed_in.get(each.item_id or 0, ""), drafts.get(each.pk)) for each in questions]


@transaction.atomic
def save_answers(
    *, assignment: Assignment, student: Student, save: PageSave, hand_in: Attempt.Source | None = None
) -> bool:
    """Keep what was sent and, given a source, `hand_in` the attempt. Returns whether that is now handed in.

    It is not if the save met another tab's text, which she should see first.
    """
    allowance = _locked_allowance(assignment, student)
    if allowance is None or allowance.state == "early":
        raise InputError("This quiz is not open yet.")
    boxes = answer_boxes(assignment, student)
    if allowance.is_over and _close(assignment, student, allowance, boxes):
        allowance = _locked_allowance(assignment, student) or allowance
        boxes = answer_boxes(assignment, student)

    sent = [box for box in boxes if box.question.pk in save.texts]
    clashes = [_take(box, student, save, late=allowance.is_over) for box in sent]
    if not hand_in:
        return False
    if save.attempt <= allowance.used:
        # The button was pressed twice, or its reply was lost.
        return not any(box.draft for box in boxes)
    if allowance.is_over or any(clashes):
        return False
    if not any(box.text.strip() for box in boxes):
        raise InputError("Write an answer before you hand in.")
    _hand_in(assignment, student, boxes, hand_in, timezone.now())
    student.drafts.filter(question__assignment=assignment).delete()
    return True


def hand_in_overdue(assignment: Assignment | None = None, student: Student | None = None) -> None:
    """Hand in the drafts of quizzes that have closed. The web server does this twice a minute."""
    drafts = DraftAnswer.objects.filter(late=False)
    drafts = (
        drafts.filter(question__assignment=assignment)
        if assignment
        else drafts.filter(question__assignment__opening__closes_at__lte=timezone.now())
    )
    drafts = drafts.filter(student=student) if student else drafts
    writers = defaultdict(list)
    for assignment_id, student_id in drafts.values_list("question__assignment", "student").distinct():
        writers[assignment_id].append(student_id)
    for assignment_id, students in writers.items():
        for pair, allowance in allowances([assignment_id], students).items():
            if allowance.is_over:
                _hand_in_for(*pair)


@transaction.atomic
def accept_late(*, assignment: Assignment, student: Student, actor: User) -> None:
    """Make one more attempt of her late texts and the rest of what she handed in."""
    _locked_allowance(assignment, student)
    boxes = answer_boxes(assignment, student)
    if late := [box.draft for box in boxes if box.draft and box.draft.late]:
        _hand_in(assignment, student, boxes, Attempt.Source.LINK, max(draft.saved_at for draft in late))
        student.drafts.filter(question__assignment=assignment).delete()
        project = assignment.school_class.project
        audit(actor=actor, project=project, action="Accepted late answers", detail=assignment.title)


def _locked_allowance(assignment: Assignment, student: Student) -> Allowance | None:
    lock(Student.objects.filter(pk=student.pk))
    return allowance_of(assignment.pk, student.pk)


def _take(box: AnswerBox, student: Student, save: PageSave, *, late: bool) -> bool:
    """Store one text. Returns whether the answer is now other than, or has more than, the page showed."""
    text, seen = save.texts[box.question.pk], save.seen.get(box.question.pk, "")
    draft = box.draft or DraftAnswer(question=box.question, student=student, text=box.handed_in)
    is_own = draft.tab == save.tab
    if is_own and save.sequence < draft.sequence:
        return False
    if text.strip() == draft.text.strip():
        if box.draft and is_own:
            # So that an earlier save, still on its way, is known for one.
            DraftAnswer.objects.filter(pk=draft.pk).update(sequence=save.sequence)
        return False
    if not is_own and seen and not changed_since(seen, {"text": text}):
        return True  # This page has not touched the answer, and another has.

    unseen = not is_own and bool(not seen or changed_since(seen, {"text": draft.text}))
    if unseen and save.is_recovered:
        if text.strip() in draft.text:
            return False
        displaced = text
    else:
        displaced = draft.text if unseen and box.draft else ""
        draft.text, draft.tab, draft.sequence = text, save.tab, save.sequence
    others = dict.fromkeys([*draft.set_aside, displaced])
    draft.set_aside = [each for each in others if each.strip() not in draft.text][-MAX_SET_ASIDE:]
    draft.late, draft.saved_at = late, timezone.now()
    draft.save()
    box.draft = draft
    if late:
        screen_row("draft", draft)
    return displaced in draft.set_aside


@transaction.atomic
def _hand_in_for(assignment_id: int, student_id: int) -> None:
    assignment = Assignment.objects.filter(pk=assignment_id).first()
    student = Student.objects.filter(pk=student_id).first()
    if assignment and student and (allowance := _locked_allowance(assignment, student)) and allowance.is_over:
        _close(assignment, student, allowance, answer_boxes(assignment, student))


def _close(assignment: Assignment, student: Student, allowance: Allowance, boxes: list[AnswerBox]) -> bool:
    """Hand in what she saved in time, and keep as late what cannot go with it. False if there was none."""
    drafts = [(box, box.draft) for box in boxes if box.draft]
    if all(draft.late for _, draft in drafts):
        return False
    has_room = allowance.used < allowance.attempts
    is_new = any(box.text.strip() not in ("", box.handed_in) for box in boxes)
    if has_room and is_new:
        _hand_in(assignment, student, boxes, Attempt.Source.LINK, max(draft.saved_at for _, draft in drafts))
    for box, draft in drafts:
        left = [*draft.set_aside, *([] if has_room else [draft.text])]
        if left := [text for text in left if text.strip() not in box.handed_in]:
            draft.text, draft.set_aside, draft.late = left[-1], left[:-1], True
            draft.save()
            screen_row("draft", draft)
        else:
            draft.delete()
    return True


def _hand_in(
    assignment: Assignment, student: Student, boxes: list[AnswerBox], source: Attempt.Source, at: datetime
) -> None:
    answers = {box.question.pk: box.text for box in boxes}
    add_attempt(assignment=assignment, student=student, answers=answers, source=source, submitted_at=at)
