"""A teacher's decisions: giving one score to some responses, and taking it back."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from msgspec.structs import replace

from authoring.models import HumanScore, Item, Project, Response, Role, User
from authoring.models.grading import Decision
from authoring.services.imports.running import import_table
from authoring.services.new_items import create_item, free_name
from authoring.services.projects import create_project
from authoring.services.scores import add_human_scores, give_score
from scoring import items
from scoring.formats import Table

OWN_PROJECT = "My classes"
MAX_COMMENTS = 30


@transaction.atomic
def start_grading(*, value: items.Item, responses: Table, actor: User) -> Item:
    """A new item with these responses, in a project of her own."""
    own = Project.objects.filter(
        name=OWN_PROJECT, created_by=actor, memberships__user=actor, memberships__role=Role.ADMIN
    )
    project = own.first() or create_project(name=OWN_PROJECT, actor=actor)
    name = free_name(value.id, project.items.values_list("name", flat=True))
    item = create_item(project=project, value=replace(value, id=name), actor=actor)
    import_table(project=project, table=responses, actor=actor, item=item)
    return item


@transaction.atomic
def decide(
    *,
    item: Item,
    responses: Collection[int],
    score: float,
    comment: str | None,
    actor: User,
    again: bool = False,
) -> int:
    """Score the responses, and say how many were scored. With no `comment`, each keeps the one that it has.

    Unless she is grading them `again`, those that have been graded since she was shown them are left alone.
    """
    rows = list(item.responses.filter(pk__in=responses).select_for_update(no_key=True).order_by("pk"))
    rows = [row for row in rows if again or row.human_score is None]
    comments = standing_comments([row.pk for row in rows]) if comment is None else {}
    by_comment = defaultdict(list)
    for row in rows:
        by_comment[comments.get(row.pk, comment or "")].append(row)
    if rows:
        decision = Decision.objects.create(item=item, created_by=actor)
        for text, alike in by_comment.items():
            source = HumanScore.Source.GRADING
            decision.scores.add(
                *give_score(responses=alike, score=score, source=source, actor=actor, comment=text)
            )
    return len(rows)


def last_decision(item: Item, actor: User) -> Decision | None:
    return item.decisions.filter(created_by=actor).order_by("pk").last()


@transaction.atomic
def undo(*, item: Item, decision_id: int, actor: User) -> list[int]:
    """Give each response what it had before, unless its score has changed since. Returns their ids."""
    decision = item.decisions.filter(pk=decision_id, created_by=actor).select_for_update().first()
    if decision is None:
        return []
    given = {row.response_id: row for row in decision.scores.all()}
    histories = defaultdict(list)
    for row in _first_scores(given):
        histories[row.response_id].append(row)
    restored = []
    for response_id, history in histories.items():
        undone, latest = given[response_id], history[-1]
        if latest.score == undone.score and latest.created_by_id == actor.pk:
            earlier = [row for row in history if row.pk < undone.pk]
            before = earlier[-1] if earlier else HumanScore(score=None, source=undone.source)
            kept = {"score": before.score, "source": before.source, "comment": before.comment}
            restored.append(HumanScore(response_id=response_id, created_by=actor, **kept))
    add_human_scores(restored)
    decision.delete()
    return [row.response_id for row in restored]


def standing_comments(responses: Collection[int]) -> dict[int, str]:
    return dict(_first_scores(responses).values_list("response_id", "comment"))


def last_comment(response: Response) -> str:
    """That of its score or, after an undo, of the score that was taken back: she need not type it again."""
    return _first_scores([response.pk]).exclude(score=None).values_list("comment", flat=True).last() or ""


def reusable_comments(item: Item) -> list[str]:
    """Those most used on this item, in the order of their first use, so that each keeps its key."""
    used = HumanScore.objects.filter(decisions__item=item).exclude(comment="").values("comment")
    commonest = used.annotate(uses=Count("pk"), first=Min("pk")).order_by("-uses", "first")[:MAX_COMMENTS]
    return [row["comment"] for row in sorted(commonest, key=lambda row: row["first"])]


def _first_scores(responses: Collection[int]) -> QuerySet[HumanScore]:
    return HumanScore.objects.filter(response__in=list(responses), rater=HumanScore.Rater.FIRST).order_by(
        "pk"
    )
