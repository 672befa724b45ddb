"""From human and machine scores to a report."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.evaluation import agreement as measure
from scoring.evaluation.agreement import Floats, Scores, floats, varies
from scoring.evaluation.budget import review_steps
from scoring.evaluation.fairness import subgroups
from scoring.evaluation.intervals import qwk_interval
from scoring.evaluation.results import FORMAT_VERSION, Raters, Report, ScoreRow
from scoring.evaluation.verdict import with_verdict
from scoring.items import Scale


def evaluate(
    scale: Scale,
    human: Scores,
    machine: Scores,
    *,
    raw: Scores | None = None,
    second: Scores | Sequence[float | None] | None = None,
    groups: Mapping[str, Sequence[str]] | None = None,
    confidence: Scores | None = None,
    flagged: Sequence[bool] | None = None,
    notices: Sequence[str] = (),
) -> Report:
    """Judge machine scores of responses that the model did not learn from.

    Every sequence has one entry for each response, and `groups` has one such sequence for each subgroup
    column. `second` is None where the second rater gave no score. There may be no responses at all.
    """
    columns = [machine, raw, second, confidence, flagged, *(groups or {}).values()]
    if any(column is not None and len(column) != len(human) for column in columns):
        raise InputError("Every list of scores needs one entry for each response.")
    people, model = floats(human), floats(machine)
    if not np.isfinite([people, model]).all():
        raise InputError("Every response needs a human score and a machine score. Leave out the others.")
    seconds = np.full(len(people), np.nan) if second is None else floats(second)

    counts = measure.confusion(people, model, scale)
    # The report's QWK is that of its own confusion matrix, so it too takes a mean of raters at a point.
    points = measure.nearest(people, scale), measure.nearest(model, scale)
    qwk = measure.qwk(*points)
    low, high = qwk_interval(*points) or (None, None)
    raters = _raters(scale, people, seconds)
    report = Report(
        notices=tuple(notices),
        scale=scale,
        n=len(people),
        matched=int(counts.trace()),
        qwk=qwk,
        qwk_low=low,
        qwk_high=high,
        exact=measure.agreement(people, model, scale),
        adjacent=measure.agreement(people, model, scale, within=1),
        kappa=measure.kappa(people, model, scale),
        r=measure.pearson(people, model),
        rmse=measure.rmse(people, model),
        smd=measure.smd(people, model),
        raw_r=None if raw is None else measure.pearson(people, raw),
        raw_rmse=None if raw is None else measure.rmse(people, raw),
        prmse=measure.prmse(people, seconds, model),
        raters=raters,
        drop=None if raters is None or raters.qwk is None or qwk is None else raters.qwk - qwk,
        scores=tuple(
            ScoreRow(score=score, human=given, machine=awarded, recall=same / given if given else None)
            for score, given, awarded, same in zip(
                scale.points,
                counts.sum(axis=1).tolist(),
                counts.sum(axis=0).tolist(),
                counts.diagonal().tolist(),
                strict=True,
            )
        ),
        confusion=tuple(map(tuple, counts.tolist())),
        subgroups=subgroups(scale, people, model, groups or {}),
        review=() if confidence is None else review_steps(scale, *points, confidence, flagged),
    )
    return with_verdict(replace(report, undefined=_reasons(report, people, has_raw=raw is not None)))


def report_json(reports: Mapping[str, Report]) -> bytes:
    """The text of `report.json`, from the reports of items by their ids."""
    document = {
        "format_version": FORMAT_VERSION,
        "mean_qwk": measure.mean_qwk(report.qwk for report in reports.values()),
        "items": [{"item": item, **msgspec.to_builtins(report)} for item, report in reports.items()],
    }
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def _raters(scale: Scale, human: Floats, second: Floats) -> Raters | None:
    both = ~np.isnan(second)
    if not both.any():
        return None
    human, second = human[both], second[both]
    return Raters(
        n=len(human),
        qwk=measure.qwk(measure.nearest(human, scale), measure.nearest(second, scale)),
        kappa=measure.kappa(human, second, scale),
        exact=measure.agreement(human, second, scale),
        adjacent=measure.agreement(human, second, scale, within=1),
        r=measure.pearson(human, second),
    )


def _reasons(report: Report, human: Floats, *, has_raw: bool) -> dict[str, str]:
    if report.n < 2:
        general = "There is only one scored response." if report.n else "There are no scored responses."
    elif not varies(human):
        general = "People gave every response the same score."
    else:
        general = "The model gave every response the same score."

    particular: dict[str, str] = {}
    if not has_raw:
        particular |= dict.fromkeys(["raw_r", "raw_rmse"], "Some or all of the raw scores are missing.")
    if report.raters is None:
        particular |= dict.fromkeys(["raters", "drop", "prmse"], "No response has a second rater's score.")
    elif varies(human):
        particular["drop"] = "The responses that two raters scored are too few, or all have one score."
        particular["prmse"] = "The raters differ from each other as much as the responses do."
    return {
        name: particular.get(name, general)
        for name, value in msgspec.structs.asdict(report).items()
        if value is None
    }
