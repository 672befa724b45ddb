"""A student's request to look again at one question, and her teacher's reply."""

from django.db import transaction
from django.utils import timezone

from authoring.models import Question, Response, Student, User
from authoring.models.releases import RegradeRequest, Release
from authoring.services.concerns import screen_row
from authoring.services.grades import grade_sheet
from authoring.services.locks import lock
from authoring.services.releases import sheets_for_students
from authoring.services.score_versions import change_score
from authoring.services.scores import lock_scales
from authoring.services.versions import Difference, require_seen
from scoring import InputError

MAX_REQUESTS = 2
"""For one question, so that she can answer a reply once."""
MAX_REASON_CHARACTERS = 2000


@transaction.atomic
def ask_for_regrade(*, question: Question, student: Student, reason: str) -> RegradeRequest:
    """Store a request. While one waits for a reply, a further one adds to its reason."""
    lock(Student.objects.filter(pk=student.pk))
    if not Release.objects.filter(assignment=question.assignment_id, takes_regrades=True).exists():
        raise InputError("Your teacher is not taking requests here just now. Speak to your teacher.")
    answer = sheets_for_students([question.assignment], student=student)[0].grades[0].answers.get(question.pk)
    if answer is None or answer.points is None or answer.response_id is None:
        raise InputError("This question has no mark that could be looked at again here.")
    earlier = list(student.regrades.filter(question=question))
    if any(reason in each.reason for each in earlier):
        return earlier[-1]
    if earlier and earlier[-1].replied_at is None:
        request = earlier[-1]
        request.reason += f"\n\n{reason}"
    elif len(earlier) >= MAX_REQUESTS:
        raise InputError("You have asked about this question twice. Speak to your teacher.")
    else:
        request = RegradeRequest(
            question=question, student=student, reason=reason, points_before=answer.points
        )
    if len(request.reason) > MAX_REASON_CHARACTERS:
        raise InputError(f"A request may have at most {MAX_REASON_CHARACTERS:,} characters.")
    request.save()
    screen_row("regrade", request)
    return request


@transaction.atomic
def reply_to_regrade(
    *, request: RegradeRequest, response: Response, score: float, reply: str, actor: User, seen: str = ""
) -> None:
    """Reply, and store the score as a person's even where it stays the same.

    If it changes, the comments that explained the old score are no longer shown.
    """
    lock_scales([response.item_id])
    request.refresh_from_db()
    require_seen(seen, request.reply, Difference("reply", "The reply", request.reply, reply, is_prose=True))
    change_score(response=response, score=score, comment="", seen=seen, actor=actor)
    grade = grade_sheet(request.question.assignment, student=request.student).grades[0]
    request.points_after = grade.answers[request.question_id].points
    request.reply, request.replied_by, request.replied_at = reply, actor, timezone.now()
    request.save()
