"""A run's held-out predictions, and the report that is made from them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize

from authoring.models import HumanScore, Item, Prediction, Run
from authoring.services.values import live_edits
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
    return [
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
            flags=msgspec.to_builtins(held.machine.flags),
            ideas=list(held.machine.ideas),
        )
        for held in trained.held_out
    ]


def make_report(run: Run, predictions: Sequence[Prediction], notices: Sequence[str]) -> Report:
    from scoring.evaluation import evaluate

    rows = [row for row in predictions if row.estimates]
    groups = dict(run.item.responses.filter(human_score__isnull=False).values_list("pk", "groups"))
    columns = sorted({column for values in groups.values() for column in values})
    notices = list(notices)
    if picked := len(predictions) - len(rows):
        notices.append(
            f"A model chose {counted(picked, 'response')} for people to score. It learns from those, "
            "but they are no fair sample, so these figures leave them out. A blind random sample is one."
        )
    if rows and (tuning := _tuning(run)):
        notices.append(
            f"These figures are optimistic: people made {tuning} after they could see where the model "
            "went wrong on these same responses. A blind random sample can confirm them."
        )
    return evaluate(
        run.item.scale,
        [row.human_score for row in rows],
        [row.score for row in rows],
        raw=[row.raw_score for row in rows],
        second=[row.second_score for row in rows],
        groups={name: [groups.get(row.response_id, {}).get(name, "") for row in rows] for name in columns},
        confidence=[row.confidence for row in rows],
        flagged=[bool(row.flags) for row in rows],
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


def _tuning(run: Run) -> str:
    """What people changed with the errors in view, in words. The workbench's previews show errors too."""
    scores = HumanScore.objects.filter(response__item=run.item, pk__lte=run.last_score_id)
    scored_at = scores.order_by("pk").values_list("created_at", flat=True).first()
    standing = live_edits(run.item, through=run.last_edit_id)
    edits = sum(edit.created_at > scored_at for edit in standing) if scored_at else 0
    seen_otherwise = Prediction.objects.filter(response=OuterRef("pk")).exclude(
        human_score=OuterRef("human_score")
    )
    changed = run.item.responses.filter(Exists(seen_otherwise), human_score__isnull=False).count()
    made = [(edits, "edit"), (changed, "score change")]
    return " and ".join(counted(count, noun) for count, noun in made if count)


def counted(count: int, noun: str) -> str:
    return f"{intcomma(count)} {noun}{pluralize(count)}"
