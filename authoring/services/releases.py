"""Releasing an assignment, and the grades that students and the LMS may then have.

A released grade is the live one, so a later correction reaches the student. A doubtful machine score is
held back, as if the answer had none, until a person scores it or the teacher waives the check.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.dispatch import Signal

from authoring.models import Assignment, Item, MachineScore, Response, Student, User
from authoring.models.releases import Release
from authoring.models.scorings import Referral
from authoring.services.audit import audit
from authoring.services.grades import Grade, GradeSheet, QuestionGrade, grade_sheets
from authoring.services.locks import lock

# Below this chance that a person gives the same score, the scorer counts as unsure.
MIN_CONFIDENCE = 0.8

released_grades_changed = Signal()
"""Sent inside the writer's transaction, with `assignment_id` and `student_ids`, whenever what
`released_sheet` gives for those students may have changed."""


@transaction.atomic
def release(
    *,
    assignment: Assignment,
    actor: User,
    shows_reasons: bool = True,
    takes_regrades: bool = True,
    waive: Collection[int] = (),
) -> Release:
    """Release it, or change how. `waive` has the ids of doubtful machine scores that go out as they are."""
    lock(Assignment.objects.filter(pk=assignment.pk))
    choices = {"shows_reasons": shows_reasons, "takes_regrades": takes_regrades}
    row, is_new = Release.objects.update_or_create(
        assignment=assignment, defaults=choices, create_defaults=choices | {"created_by": actor}
    )
    waived = [score for score in doubtful_scores([assignment]) if score.pk in waive]
    row.waived.add(*waived)
    audit(
        actor=actor,
        project=assignment.school_class.project,
        action="Released an assignment" if is_new else "Changed a release",
        detail=f"{assignment}: {len(waived)} unchecked scores" if waived else assignment.title,
    )
    _announce_class(assignment)
    return row


@transaction.atomic
def take_back(*, assignment: Assignment, actor: User) -> None:
    """Hide the results from students again. Their regrade requests stay."""
    lock(Assignment.objects.filter(pk=assignment.pk))
    if Release.objects.filter(assignment=assignment).delete()[0]:
        project = assignment.school_class.project
        audit(actor=actor, project=project, action="Took back a release", detail=assignment.title)
        _announce_class(assignment)


def released_sheet(assignment: Assignment, *, student: Student | None = None) -> GradeSheet | None:
    """The grades that students and the LMS may have. None unless the assignment is released."""
    if not Release.objects.filter(assignment=assignment).exists():
        return None
    return sheets_for_students([assignment], student=student)[0]


def sheets_for_students(
    assignments: Sequence[Assignment], *, student: Student | None = None
) -> list[GradeSheet]:
    """Grade sheets without their doubtful scores, whether or not they are released yet.

    A doubt about one attempt holds back the question in all of hers, since that one may be her best.
    """
    sheets = grade_sheets(assignments, student=student)
    held = defaultdict(set)
    for score in doubtful_scores(assignments, student=student):
        if attempt := score.response.attempt:
            held[attempt.assignment_id, attempt.student_id].add(score.response.item_id)

    def checked(sheet: GradeSheet, grade: Grade) -> Grade:
        items = held[sheet.assignment.pk, grade.student.pk]
        unscored: dict[int, QuestionGrade] = {
            question.pk: replace(grade.answers[question.pk], points=None, source="")
            for question in sheet.questions
            if question.item_id in items and question.pk in grade.answers
        }
        return replace(grade, answers=grade.answers | unscored)

    return [replace(sheet, grades=[checked(sheet, grade) for grade in sheet.grades]) for sheet in sheets]


def doubtful_scores(
    assignments: Sequence[Assignment], *, student: Student | None = None
) -> list[MachineScore]:
    """The standing machine scores that no person has checked or waived, and that need one."""
    unchecked = Response.objects.filter(attempt__assignment__in=assignments, human_score=None)
    unchecked = unchecked.filter(student=student) if student else unchecked.filter(student__withdrawn=False)
    theirs = MachineScore.objects.filter(response__in=unchecked.exclude(text=""))
    latest = theirs.values("response").annotate(last=Max("pk")).values("last")
    scores = (
        MachineScore.objects.filter(pk__in=latest, releases=None)
        .annotate(referred=Exists(Referral.objects.filter(response=OuterRef("response"))))
        .select_related("response__attempt", "response__student")
        .order_by("confidence", "pk")
    )
    return [
        each
        for each in scores
        if each.confidence < MIN_CONFIDENCE or each.flags or each.review or each.doubt or each.referred
    ]


def announce_scores(responses: QuerySet[Response]) -> None:
    """Call this when the scores of these responses have changed."""
    students = defaultdict(set)
    released = responses.filter(attempt__assignment__release__isnull=False)
    for assignment_id, student_id in released.values_list("attempt__assignment", "attempt__student"):
        students[assignment_id].add(student_id)
    for assignment_id, ids in students.items():
        released_grades_changed.send(Release, assignment_id=assignment_id, student_ids=sorted(ids))


def announce_grades(assignment: Assignment) -> None:
    """Call this when anybody's grade may have changed with no new score: by points, marks or an undo."""
    if Release.objects.filter(assignment=assignment).exists():
        _announce_class(assignment)


def announce_item(item: Item) -> None:
    """Call this when an item's scale changes, and before the item is deleted."""
    for assignment in Assignment.objects.filter(questions__item=item, release__isnull=False):
        _announce_class(assignment)


def _announce_class(assignment: Assignment) -> None:
    students = Student.objects.filter(school_class=assignment.school_class_id, withdrawn=False)
    ids = list(students.order_by("pk").values_list("pk", flat=True))
    released_grades_changed.send(Release, assignment_id=assignment.pk, student_ids=ids)
