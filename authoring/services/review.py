"""The queue of misscored responses, and reviewers' verdicts on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When

from authoring.models import HumanScore, Prediction, Response, Run, User
from authoring.models.review import Verdict
from authoring.services.holds import hand_out, require_hold
from authoring.services.scores import give_score
from scoring import InputError

# Where two raters agree, the model is surely the one that is wrong.
_DOUBT = Case(When(second_score=F("human_score"), then=0), When(second_score=None, then=1), default=2)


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


def verdicts_on(prediction: Prediction) -> QuerySet[Verdict]:
    return Verdict.objects.filter(response=prediction.response_id, machine_score=prediction.score)


def queue(runs: Sequence[Run], filters: Filters) -> QuerySet[Prediction]:
    """Held-out predictions, largest gap first."""
    judged = Exists(Verdict.objects.filter(response=OuterRef("response"), machine_score=OuterRef("score")))
    rows = Prediction.objects.filter(run__in=runs)
    if filters.cell:
        low, high, machine = filters.cell
        rows = rows.filter(human_score__gte=low, human_score__lt=high, score=machine, estimates=True)
    elif filters.reviewed:
        rows = rows.filter(judged, gap__gt=0)
    else:
        # A score that was corrected or withdrawn since the run is no longer a disagreement to settle.
        rows = rows.filter(~judged, gap__gt=0, response__human_score=F("human_score"))

    if filters.direction:
        side = "gt" if filters.direction == "high" else "lt"
        rows = rows.filter(gap__gt=0, **{f"score__{side}": F("human_score")})
    if filters.idea:
        state, _, idea = filters.idea.partition(":")
        found = Q(ideas__icontains=json.dumps(idea))
        rows = rows.filter(found if state == "found" else ~found)
    if filters.flag:
        rows = rows.filter(flags__icontains='"kind"' if filters.flag == "any" else json.dumps(filters.flag))
    for word in filters.search.split():
        rows = rows.filter(Q(response__text__icontains=word) | Q(response__key=word))
    return rows.alias(doubt=_DOUBT).order_by("-gap", "doubt", "pk")


def next_case(rows: QuerySet[Prediction], user: User, after: Prediction | None = None) -> Prediction | None:
    """Hold the next in the queue's order. After the last, start again on those that were skipped."""
    if after is None:
        return hand_out([rows], user)
    doubt = Prediction.objects.annotate(doubt=_DOUBT).values_list("doubt", flat=True).get(pk=after.pk)
    later = Q(gap__lt=after.gap) | Q(gap=after.gap) & (Q(doubt__gt=doubt) | Q(doubt=doubt, pk__gt=after.pk))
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
) -> Verdict:
    """`idea` is an id and a label. "Rater wrong" gives the new score, and the history keeps the old."""
    require_hold(prediction.response_id, actor)
    response = Response.objects.select_for_update(no_key=True).get(pk=prediction.response_id)
    if verdicts_on(prediction).exists():
        raise InputError("This response has been reviewed already.")
    if response.human_score != prediction.human_score:
        raise InputError(
            "This response's human score has changed since the run, so there is nothing to settle."
        )
    if kind != Verdict.Kind.RATER_WRONG:
        new_score = None
    elif new_score in (None, response.human_score):
        raise InputError("Choose the score that the rater should have given.")
    else:
        _rescore(response, new_score, actor, note)
    return Verdict.objects.create(
        response=response,
        run_id=prediction.run_id,
        kind=kind,
        human_score=prediction.human_score,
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
    response = Response.objects.select_for_update(no_key=True).get(pk=verdict.response_id)
    if verdict.new_score is not None and response.human_score == verdict.new_score:
        _rescore(response, verdict.human_score, actor, "")
    Verdict.objects.filter(pk=verdict.pk).delete()


def tick_off(*, verdict: Verdict, done: bool) -> None:
    Verdict.objects.filter(pk=verdict.pk).update(done=done)


def _rescore(response: Response, score: float | None, actor: User, comment: str) -> None:
    give_score(
        responses=[response], score=score, source=HumanScore.Source.REVIEW, actor=actor, comment=comment
    )
