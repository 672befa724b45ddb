"""A run's held-out predictions, and the report that is made from them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet

from authoring.models import Edit, HumanScore, Item, Prediction, Run
from authoring.services.set_aside import set_aside
from authoring.services.values import live_edits
from authoring.services.wording import counted
from scoring import InputError
from scoring.evaluation import Report
from scoring.items import Response

if TYPE_CHECKING:
    from scoring.training import TrainedItem

_UNPROMPTED = (HumanScore.Source.IMPORT, HumanScore.Source.API, HumanScore.Source.SAMPLE)


def finished_runs(item: Item) -> QuerySet[Run]:
    """Newest first."""
    return item.runs.filter(finished_at__isnull=False).defer("scheme").order_by("-pk")


def report_of(run: Run) -> Report:
    return msgspec.convert(run.report, Report)


def require_current_scale(run: Run, item: Item) -> None:
    if report_of(run).scale != item.scale:
        raise InputError(f"The scale of '{item}' has changed since run {run.pk} was trained. Train it again.")


def is_usable(run: Run, item: Item) -> bool:
    """Whether a finished run still has its model, and that gives scores on the item's present scale."""
    return run.model_id is not None and report_of(run).scale == item.scale


def predictions_of(run: Run, trained: "TrainedItem", responses: Sequence[Response]) -> list[Prediction]:
    scale, picked = run.item.scale, picked_by_a_model(run.item)
    scores = {given.id: (given.score, given.score2) for given in responses if given.score is not None}
    aside = {int(each) for each in set_aside(run.item, responses)}
    rows = [
        Prediction(
            run=run,
            response_id=int(held.response),
            fold=held.fold,
            human_score=scores[held.response][0],
            second_score=scores[held.response][1],
            score=held.machine.score,
            raw_score=held.machine.raw_score,
            confidence=held.machine.confidence,
            gap=abs(held.machine.score - scale.nearest(scores[held.response][0])),
            estimates=int(held.response) not in picked,
            set_aside=int(held.response) in aside,
            referred=held.machine.review or bool(held.machine.doubt),
            flags=msgspec.to_builtins(held.machine.flags),
            ideas=list(held.machine.ideas),
        )
        for held in trained.held_out
    ]
    # Until people tune the scheme, every held-out score is as fair a test as those set aside.
    if any(row.set_aside and row.estimates for row in rows) and _tuning(run) != _tuning(run, among=aside):
        for row in rows:
            row.estimates &= row.set_aside
    return rows


def is_on_test_set(run: Run) -> bool:
    """Whether the run's figures come from the responses set aside, and from no others."""
    return set(run.predictions.filter(estimates=True).values_list("set_aside", flat=True).distinct()) == {
        True
    }


def make_report(run: Run, predictions: Sequence[Prediction], notices: Sequence[str]) -> Report:
    from scoring.evaluation import with_verdict

    rows = [row for row in predictions if row.estimates]
    on_test_set = {row.set_aside for row in rows} == {True}
    eligible = [row for row in predictions if row.set_aside or not on_test_set]
    notices = list(notices)
    if picked := len(eligible) - len(rows):
        notices.append(
            f"A model chose {counted(picked, 'response')} for people to score. It learns from those, "
            "but they are no fair sample, so these figures leave them out. A blind random sample is one."
        )
    if rows and any(tuning := _tuning(run, {row.response_id for row in rows} if on_test_set else None)):
        notices.append(
            f"These figures are optimistic: people made {tuning} after they could see where the model "
            "went wrong on these same responses. A blind random sample can confirm them."
        )
    report = _evaluate(run, rows, notices)
    return with_verdict(report, _evaluate(run, predictions, ())) if on_test_set else report


def _evaluate(run: Run, rows: Sequence[Prediction], notices: Sequence[str]) -> Report:
    from scoring.evaluation import evaluate

    groups = dict(run.item.responses.filter(human_score__isnull=False).values_list("pk", "groups"))
    columns = sorted({column for values in groups.values() for column in values})
    return evaluate(
        run.item.scale,
        [row.human_score for row in rows],
        [row.score for row in rows],
        raw=[row.raw_score for row in rows],
        second=[row.second_score for row in rows],
        groups={name: [groups.get(row.response_id, {}).get(name, "") for row in rows] for name in columns},
        confidence=[row.confidence for row in rows],
        flagged=[bool(row.flags) or row.referred for row in rows],
        notices=notices,
    )


def picked_by_a_model(item: Item) -> set[int]:
    """The responses that grading or a review budget put before a person. Once all are scored, none is."""
    if not item.responses.filter(human_score=None).exists():
        return set()
    scores = HumanScore.objects.filter(response=OuterRef("pk"), rater=HumanScore.Rater.FIRST)
    offered = Exists(scores.filter(source=HumanScore.Source.GRADING)) | Q(referral__isnull=False)
    picked = item.responses.filter(offered, ~Exists(scores.filter(source__in=_UNPROMPTED)))
    return set(picked.filter(human_score__isnull=False).values_list("pk", flat=True))


class _Tuning(NamedTuple):
    edits: int
    score_changes: int

    def __str__(self) -> str:
        made = zip(self, ("edit", "score change"), strict=True)
        return " and ".join(counted(count, noun) for count, noun in made if count)


def _tuning(run: Run, among: set[int] | None = None) -> _Tuning:
    """What people changed with the errors in view: all of them, or those `among` the test set."""
    seen_otherwise = Prediction.objects.filter(response=OuterRef("pk")).exclude(
        human_score=OuterRef("human_score")
    )
    changed = run.item.responses.filter(Exists(seen_otherwise), human_score__isnull=False)
    return _Tuning(
        sum(among is None or not edit.blind for edit in tuning_edits(run)),
        sum(among is None or pk in among for pk in changed.values_list("pk", flat=True)),
    )


def tuning_edits(run: Run) -> list[Edit]:
    """The run's edits that were made once there were scores. The workbench's previews show errors too."""
    scores = HumanScore.objects.filter(response__item=run.item, pk__lte=run.last_score_id)
    scored_at = scores.order_by("pk").values_list("created_at", flat=True).first()
    standing = live_edits(run.item, through=run.last_edit_id)
    return [edit for edit in standing if scored_at and edit.created_at > scored_at]
