"""Practice links: opening and closing them, and taking a student's attempt."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from authoring.models import Item, SchoolClass, User
from authoring.models.deletions import Deletion
from authoring.models.practice import PracticeAttempt, PracticeLink
from authoring.services.audit import audit
from authoring.services.coaching import Coaching, coach
from authoring.services.concerns import may_disclose_harm, screen_row
from authoring.services.student_models import ModelLoading, get_ready
from authoring.storage.deletions import record_deletion
from authoring.storage.traces import wipe_traces_after_commit
from scoring import InputError

# A class shares one address, so the limits are on a browser and on the link.
VISITOR_A_MINUTE = 30
LINK_A_MINUTE = 1_200
LINK_A_DAY = 20_000


class TooManyAttempts(Exception):
    """Its message is for the student."""


def open_practice(*, item: Item, school_class: SchoolClass | None = None, actor: User) -> PracticeLink:
    if not (item.stimulus if item.kind == Item.Kind.PARAPHRASE else item.prompt).strip():
        wanted = "text to paraphrase" if item.kind == Item.Kind.PARAPHRASE else "question"
        raise InputError(f"This item has no {wanted} for students to read. Edit the item and add one.")
    with transaction.atomic():
        link, is_new = PracticeLink.objects.get_or_create(
            item=item, school_class=school_class, defaults={"created_by": actor}
        )
        if is_new:
            audit(actor=actor, project=item.project, action="Opened a practice link", detail=item.name)
    get_ready(item)
    return link


@transaction.atomic
def close_practice(*, item: Item, school_class: SchoolClass | None = None, actor: User) -> None:
    """End the link for good. Its attempts stay."""
    if item.practice_links.filter(school_class=school_class).delete()[0]:
        audit(actor=actor, project=item.project, action="Revoked a practice link", detail=item.name)


def make_attempt(
    *, link: PracticeLink, visitor: str, name: str, text: str
) -> tuple[PracticeAttempt, Coaching]:
    item = link.item
    earlier = item.practice_attempts.filter(school_class=link.school_class_id)
    _check_rate(earlier, visitor)
    try:
        coaching = coach(item, text)
    except (ModelLoading, InputError):
        if not may_disclose_harm(text, item):
            raise
        # A person must see it, whether or not a model can check it.
        coaching = Coaching("Sent to your teacher", "info", ["It could not be checked just now."], None)
    attempt = PracticeAttempt.objects.create(
        item=item,
        school_class_id=link.school_class_id,
        visitor=visitor,
        name=name,
        number=earlier.filter(visitor=visitor, name=name).count() + 1,
        text=text,
        headline=coaching.headline,
        tone=coaching.tone,
        advice=coaching.advice,
        score=coaching.score,
    )
    screen_row("practice_attempt", attempt)
    return attempt, coaching


def attempts_of(item: Item, school_class: SchoolClass | None, visitor: str) -> QuerySet[PracticeAttempt]:
    """One browser's, or the whole class's."""
    attempts = item.practice_attempts.filter(school_class=school_class)
    return attempts.filter(visitor=visitor) if visitor else attempts


@transaction.atomic
def delete_attempts(
    *, item: Item, school_class: SchoolClass | None = None, actor: User, visitor: str = ""
) -> int:
    attempts = attempts_of(item, school_class, visitor)
    record_deletion(Deletion.Kind.PRACTICE, attempts)
    count, _ = attempts.delete()
    audit(
        actor=actor, project=item.project, action="Deleted practice attempts", detail=f"{item.name}: {count}"
    )
    wipe_traces_after_commit()
    return count


def _check_rate(earlier: QuerySet[PracticeAttempt], visitor: str) -> None:
    now = timezone.now()
    today = earlier.filter(created_at__gt=now - timedelta(days=1))
    this_minute = earlier.filter(created_at__gt=now - timedelta(minutes=1))
    if this_minute.filter(visitor=visitor).count() >= VISITOR_A_MINUTE:
        raise TooManyAttempts("That is a lot of tries. Take a minute to think, then try again.")
    if this_minute.count() >= LINK_A_MINUTE:
        raise TooManyAttempts("A lot of people are practising just now. Try again in a minute.")
    if today.count() >= LINK_A_DAY:
        raise TooManyAttempts("This link has had all its tries for today. Tell your teacher.")
