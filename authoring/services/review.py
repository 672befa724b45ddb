"""The queue of misscored responses, and reviewers' verdicts on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.db.models.functions import Abs, Coalesce

from authoring.models import HumanScore, Prediction, Response, Run, User
from authoring.models.review import Verdict
from authoring.models.runs import unfinished_samples
from authoring.services.holds import hand_out
from authoring.services.scores import give_score, lock_scales
from authoring.services.versions import Difference, require_seen, version_of
from scoring import InputError

_RATER = F("response__human_score")
# Where two raters agree, the model is surely the one that is wrong.
_DOUBT = Case(
    When(response__second_score=_RATER, then=0), When(response__second_score=None, then=1), default=2
)
_GAP_NOW = Case(When(human_score=_RATER, then="gap"), default=Coalesce(Abs(F("score") - _RATER), 0.0))


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    direction: str = ""
    """high or low: the model's score against the person's."""
    idea: str = ""
    """found:ID or missed:ID, with the id of a key idea."""
    flag: str = ""
    search: str = ""
    reviewed: bool = False
    cell: tuple[float, float, float] | None = None
    """A cell of the confusion matrix, whole: the bounds of its human scores, and its machine score."""


def open_to_review() -> QuerySet[Prediction]:
    """Neither of the test set nor of an unfinished blind sample."""
    return Prediction.objects.filter(set_aside=False).exclude(response__in=unfinished_samples())


def verdicts_on(prediction: Prediction) -> QuerySet[Verdict]:
    return Verdict.objects.filter(response=prediction.response_id, machine_score=prediction.score)


def queue(runs: Sequence[Run], filters: Filters, *, may_identify: bool = False) -> QuerySet[Prediction]:
    """Held-out predictions, largest gap first. Those to review are held against today's human scores."""
    judged = Exists(Verdict.objects.filter(response=OuterRef("response"), machine_score=OuterRef("score")))
    gap, rater = (F("gap"), F("human_score")) if filters.cell or filters.reviewed else (_GAP_NOW, _RATER)
    rows = open_to_review().filter(run__in=runs).alias(size=gap)
    if filters.cell:
        low, high, machine = filters.cell
        rows = rows.filter(human_score__gte=low, human_score__lt=high, score=machine, estimates=True)
    elif filters.reviewed:
        rows = rows.filter(judged)
    else:
        rows = rows.filter(~judged, size__gt=0)

    if filters.direction:
        side = "gt" if filters.direction == "high" else "lt"
        rows = rows.filter(size__gt=0, **{f"score__{side}": rater})
    if filters.idea:
        state, _, idea = filters.idea.partition(":")
        found = Q(ideas__icontains=json.dumps(idea))
        rows = rows.filter(found if state == "found" else ~found)
    if filters.flag:
        rows = rows.filter(flags__icontains='"kind"' if filters.flag == "any" else json.dumps(filters.flag))
    for word in filters.search.split():
        by_id = Q(response__key=word) if may_identify else Q()
        rows = rows.filter(Q(response__text__icontains=word) | by_id)
    return rows.alias(doubt=_DOUBT).order_by("-size", "doubt", "pk")


def next_case(rows: QuerySet[Prediction], user: User, after: Prediction | None = None) -> Prediction | None:
    """Hold the next in the queue's order. After the last, start again on those that were skipped."""
    if after is None:
        return hand_out([rows], user)
    # Her place is where the case stood when it was read, before any verdict changed its score.
    second, gap = after.response.second_score, after.gap_now
    doubt = 1 if second is None else 0 if second == after.response.human_score else 2
    later = Q(size__lt=gap) | Q(size=gap) & (Q(doubt__gt=doubt) | Q(doubt=doubt, pk__gt=after.pk))
    return hand_out([rows.filter(later), rows.exclude(pk=after.pk)], user)


@transaction.atomic
def give_verdict(
    *,
    prediction: Prediction,
    kind: str,
    actor: User,
    new_score: float | None = None,
    idea: tuple[str, str] = ("", ""),
    note: str = "",
    seen: str = "",
) -> Verdict:
    """`idea` is an id and a label. "Rater wrong" gives the new score, and the history keeps the old."""
    lock_scales([prediction.run.item_id])
    response = Response.objects.get(pk=prediction.response_id)
    earlier = verdicts_on(prediction).select_related("created_by").first()
    mine = _told(Verdict(kind=kind, new_score=new_score, note=note))
    theirs = _told(earlier) if earlier else _rated(response)
    if earlier and mine == theirs:
        return earlier
    difference = Difference("case", "This response", theirs, mine)
    require_seen(
        seen or case_version(prediction.human_score), _case(response.human_score, earlier), difference
    )
    if earlier:
        take_back(verdict=earlier, actor=actor)
        response.refresh_from_db()
    if (rater := response.human_score) is None:
        raise InputError("This response's human score has been withdrawn, so there is nothing to settle.")
    if kind != Verdict.Kind.RATER_WRONG:
        new_score = None
    elif new_score in (None, rater):
        raise InputError("Choose the score that the rater should have given.")
    else:
        _rescore(response, new_score, actor, note)
    return Verdict.objects.create(
        response=response,
        run_id=prediction.run_id,
        kind=kind,
        human_score=rater,
        machine_score=prediction.score,
        new_score=new_score,
        idea=idea[0],
        idea_label=idea[1],
        note=note,
        created_by=actor,
    )


@transaction.atomic
def take_back(*, verdict: Verdict, actor: User) -> None:
    """Undo a verdict. The rater's score comes back, unless somebody has changed the score again."""
    lock_scales([verdict.response.item_id])
    response = Response.objects.get(pk=verdict.response_id)
    stood = Verdict.objects.filter(pk=verdict.pk).delete()[0]
    if stood and verdict.new_score is not None and response.human_score == verdict.new_score:
        _rescore(response, verdict.human_score, actor, "")


def tick_off(*, verdict: Verdict, done: bool) -> None:
    Verdict.objects.filter(pk=verdict.pk).update(done=done)


def case_version(rater: float | None) -> str:
    """That of a case with this human score and no verdict."""
    return version_of({"case": _case(rater, None)})


def _case(rater: float | None, verdict: Verdict | None) -> str:
    return f"{rater} {verdict and verdict.pk}"


def _told(verdict: Verdict) -> str:
    rescored = verdict.kind == Verdict.Kind.RATER_WRONG and verdict.new_score is not None
    score = f", it should get {verdict.new_score:g}" if rescored else ""
    return f"{verdict.get_kind_display()}{score}. {verdict.note}".strip()


def _rated(response: Response) -> str:
    now = response.human_score
    return "Its human score is withdrawn." if now is None else f"Its human score is changed to {now:g}."


def _rescore(response: Response, score: float | None, actor: User, comment: str) -> None:
    give_score(
        responses=[response], score=score, source=HumanScore.Source.REVIEW, actor=actor, comment=comment
    )
