"""The language model's parts of other pages. Each is empty while it is off."""

from typing import TYPE_CHECKING, Any

from django import template
from django.template import Context

from authoring.models import Item, Run
from authoring.services.held_out import report_of
from authoring.services.language_model import drafting
from authoring.services.language_model.budget import calls_left
from authoring.services.language_model.endpoints import project_endpoint
from authoring.services.scorings import calls_needed, scorings
from scoring import training

if TYPE_CHECKING:
    from scoring.patterns import Scheme
    from scoring.training import MachineScore

register = template.Library()


@register.simple_tag
def language_model_is_on(item: Item) -> bool:
    return item.kind != "paraphrase" and bool(project_endpoint(item.project_id))


@register.inclusion_tag("language_model/scoring.html", takes_context=True)
def language_model_scoring(context: Context, item: Item, run: Run) -> dict[str, Any]:
    if not (shown := _base(context, item)):
        return {}
    model, last = shown["endpoint"]["model"], scorings(item).select_related("job").first()
    jobs = item.jobs.filter(group=last.job.group) if last and last.calls and last.job else item.jobs.none()
    return shown | {
        "run": run,
        "weight": training.weight_of(model, report_of(run).language_model, run.scored_count),
        "count": calls_needed(run, model),
        "shortfall": " ".join(
            result.get("shortfall", "") for result in jobs.values_list("result", flat=True)
        ).strip(),
    }


@register.inclusion_tag("language_model/trial.html", takes_context=True)
def language_model_trial(context: Context, item: Item, run: Run) -> dict[str, Any]:
    if not (run.scored_count > 1 and (shown := _base(context, item))):
        return {}
    effect = report_of(run).language_model
    is_counted = effect and effect.model == shown["endpoint"]["model"]
    return shown | {
        "run": run,
        "is_counted": is_counted,
        "count": effect.unanswered if effect and is_counted else 0,
        "shortfall": run.job and run.job.result.get("shortfall"),
    }


@register.inclusion_tag("language_model/drafts.html", takes_context=True)
def language_model_drafts(context: Context, item: Item, scheme: "Scheme") -> dict[str, Any]:
    if not (shown := _base(context, item)):
        return {}
    job = item.jobs.filter(kind=drafting.draft.name).order_by("pk").last()
    return shown | {"drafts": drafting.open_drafts(item, scheme), "job": job}


@register.inclusion_tag("language_model/evidence.html")
def language_model_part(text: str, machine: "MachineScore") -> dict[str, Any]:
    spans = machine.consulted.spans if machine.consulted else ()
    return {"part": machine.consulted, "quotes": [text[span.start : span.end] for span in spans]}


def _base(context: Context, item: Item) -> dict[str, Any]:
    if item.kind == "paraphrase" or not (endpoint := project_endpoint(item.project_id)):
        return {}
    shown = {"model": endpoint.model, "host": endpoint.host}
    return {"item": item, "can": context["can"], "endpoint": shown, "left": calls_left(item.project_id)}
