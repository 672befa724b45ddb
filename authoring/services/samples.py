"""The blind random sample: fresh responses, scored by people who can't see the model, to check a report."""

import random
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import HumanScore, Job, Response, Run, User
from authoring.models.jobs import Queue
from authoring.models.runs import BlindScore
from authoring.permissions import Action
from authoring.services.held_out import report_of
from authoring.services.holds import require_hold
from authoring.services.loaded import model_of
from authoring.services.scores import give_score
from scoring import InputError
from scoring.evaluation import Report

SIZES = (50, 100, 200, 400)
FEWEST_TO_SAMPLE = 10


@dataclass(frozen=True, slots=True)
class Sample:
    size: int
    scored: int
    report: Report | None = None
    """Only once all are scored, so that nobody can stop at a flattering moment."""
    confirms: bool = False
    """Whether the run's own QWK is no higher than the sample allows."""


def sample_of(run: Run) -> Sample | None:
    pairs = list(run.blind_scores.values_list("human_score", "machine_score"))
    human = [score for score, _ in pairs if score is not None]
    if not pairs or len(human) < len(pairs):
        return Sample(len(pairs), len(human)) if pairs else None
    from scoring.evaluation import evaluate

    report = evaluate(report_of(run).scale, human, [score for _, score in pairs])
    confirms = run.qwk is not None and report.qwk_high is not None and run.qwk <= report.qwk_high
    return Sample(len(pairs), len(human), report, confirms)


def unseen_responses(run: Run) -> QuerySet[Response]:
    """Those whose scores the run did not learn from. Any that were scored since stay in the draw."""
    known = HumanScore.objects.filter(response=OuterRef("pk"), pk__lte=run.last_score_id)
    return run.item.responses.filter(Q(human_score=None) | ~Exists(known))


def can_sample(run: Run) -> bool:
    return unseen_responses(run)[:FEWEST_TO_SAMPLE].count() == FEWEST_TO_SAMPLE


def start_sample(*, run: Run, size: int, actor: User) -> Job:
    """A run gets one sample, so that nobody can draw again until the figure pleases."""
    if run.blind_scores.exists():
        raise InputError("This run has its blind sample already.")
    if not can_sample(run):
        raise InputError(
            f"A blind sample needs {FEWEST_TO_SAMPLE} responses that the model did not learn from."
        )
    arguments = {"run": run.pk, "size": size}
    return draw_sample.enqueue(
        project=run.item.project, item=run.item, actor=actor, arguments=arguments, key=str(run.pk)
    )


@job_kind("sample", title="Drawing a blind sample", queue=Queue.SHORT, action=Action.TRAIN)
def draw_sample(claim: Claim) -> None:
    run = Run.objects.select_related("item").defer("scheme").get(pk=claim.arguments["run"])
    unseen = list(unseen_responses(run).values_list("pk", flat=True))
    drawn = random.sample(unseen, min(claim.arguments["size"], len(unseen)))
    texts = dict(Response.objects.filter(pk__in=drawn).values_list("pk", "text"))
    scores = model_of(run).score(run.item_key, list(texts.values()), progress=claim.progress)
    machine = {pk: given.score for pk, given in zip(texts, scores, strict=True)}
    with claim.finishing():
        kept = set(Response.objects.filter(pk__in=drawn).values_list("pk", flat=True))
        if not run.blind_scores.exists():
            BlindScore.objects.bulk_create(
                BlindScore(run=run, response_id=pk, machine_score=machine[pk]) for pk in drawn if pk in kept
            )


@transaction.atomic
def score_blind(*, entry: BlindScore, score: float, actor: User) -> None:
    """It also becomes the response's human score, unless a person has given it one."""
    require_hold(entry.response_id, actor)
    if not BlindScore.objects.filter(pk=entry.pk, human_score=None).update(human_score=score):
        raise InputError("This response of the sample has been scored already.")
    if entry.response.human_score is None:
        give_score(responses=[entry.response], score=score, source=HumanScore.Source.SAMPLE, actor=actor)
