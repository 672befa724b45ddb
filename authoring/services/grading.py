"""A teacher's decisions: giving one score to some responses, and taking it back."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from msgspec.structs import replace

from authoring.models import HumanScore, Item, User
from authoring.models.grading import Decision
from authoring.services.classes import own_project
from authoring.services.classrooms import hide_names
from authoring.services.imports.running import import_table
from authoring.services.locks import lock
from authoring.services.new_items import create_item, free_name
from authoring.services.score_versions import free_to_score
from authoring.services.scores import add_human_scores, give_score, lock_scales
from scoring import items
from scoring.formats import Table

MAX_COMMENTS = 30


@transaction.atomic
def start_grading(*, value: items.Item, responses: Table, actor: User) -> Item:
    """A new item with these responses, in a project of her own."""
    # Two tabs must not each start the project, or each take the same free name.
    lock(User.objects.filter(pk=actor.pk))
    project = own_project(actor)
    name = free_name(value.id, project.items.values_list("name", flat=True))
    item = create_item(project=project, value=replace(value, id=name), actor=actor)
    import_table(project=project, table=responses, actor=actor, item=item)
    return item


def decide(
    *, item: Item, responses: Collection[int], score: float, comment: str | None, actor: User, seen: str = ""
) -> None:
    """Score the responses. With no `comment`, each keeps the one that it has.

    Any that were graded otherwise since she saw them are a `Conflict`, raised once the rest are saved.
    """
    with transaction.atomic():
        lock_scales([item.pk])
        chosen = list(
            item.readable_responses.filter(pk__in=responses).select_related("student").order_by("pk")
        )
        hide_names(item, chosen)
        rows, conflict = free_to_score(chosen, score=score, comment=comment, seen=seen, actor=actor)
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
    if conflict:
        raise conflict


def last_decision(item: Item, actor: User) -> Decision | None:
    return item.decisions.filter(created_by=actor).order_by("pk").last()


@transaction.atomic
def undo(*, item: Item, decision_id: int, actor: User) -> list[int]:
    """Give each response what it had before, unless its score has changed since. Returns their ids."""
    lock_scales([item.pk])
    decision = item.decisions.filter(pk=decision_id, created_by=actor).first()
    if decision is None:
        return []
    given = {row.response_id: row for row in decision.scores.all()}
    histories = defaultdict(list)
    for row in _first_scores(given):
        histories[row.response_id].append(row)
    restored = []
    for response_id, history in histories.items():
        undone, latest = given[response_id], history[-1]
        if (latest.score, latest.comment, latest.created_by_id) == (undone.score, undone.comment, actor.pk):
            earlier = [row for row in history if row.pk < undone.pk]
            before = earlier[-1] if earlier else HumanScore(source=undone.source, created_by=actor)
            # A colleague's score comes back as hers.
            kept = {name: getattr(before, name) for name in ("score", "source", "comment", "created_by_id")}
            restored.append(HumanScore(response_id=response_id, **kept))
    add_human_scores(restored)
    decision.delete()
    return [row.response_id for row in restored]


def standing_comments(responses: Collection[int]) -> dict[int, str]:
    return dict(_first_scores(responses).values_list("response_id", "comment"))


def undone_comment(responses: Collection[int]) -> str:
    """The comment that an undo took from every one of these, so that she need not type it again."""
    last = dict(_first_scores(responses).exclude(score=None).values_list("response_id", "comment"))
    comments = {last.get(pk, "") for pk in responses}
    return comments.pop() if len(comments) == 1 else ""


def reusable_comments(item: Item) -> list[str]:
    """Those most used on this item, in the order of their first use, so that each keeps its key."""
    used = HumanScore.objects.filter(decisions__item=item).exclude(comment="").values("comment")
    commonest = used.annotate(uses=Count("pk"), first=Min("pk")).order_by("-uses", "first")[:MAX_COMMENTS]
    return [row["comment"] for row in sorted(commonest, key=lambda row: row["first"])]


def _first_scores(responses: Collection[int]) -> QuerySet[HumanScore]:
    return HumanScore.objects.filter(response__in=list(responses), rater=HumanScore.Rater.FIRST).order_by(
        "pk"
    )
