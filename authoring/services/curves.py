"""A run's learning curve, which takes many more trainings and so is a job of its own."""

from collections.abc import Sequence

import msgspec

import scoring
from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import Job, Run, User
from authoring.models.jobs import Queue
from authoring.permissions import Action
from authoring.services.held_out import picked_by_a_model
from authoring.services.values import edit_values, item_value, response_values
from scoring.items import Progress, Response


def start_curve(*, run: Run, actor: User) -> Job:
    return draw_curve.enqueue(
        project=run.item.project, item=run.item, actor=actor, arguments={"run": run.pk}, key=str(run.pk)
    )


@job_kind("curve", title="Drawing a learning curve", queue=Queue.LONG, action=Action.TRAIN)
def draw_curve(claim: Claim) -> None:
    from scoring.evaluation import learning_curve

    run = Run.objects.select_related("item").defer("scheme").get(pk=claim.arguments["run"])
    item = item_value(run.item)
    edits = {item.id: edit_values(run.item, through=run.last_edit_id)}
    picked = picked_by_a_model(run.item)
    given = response_values(run.item, run.item.responses.exclude(human_score=None).order_by("pk"))
    scored = [
        msgspec.structs.replace(response, score=item.scale.nearest(response.score))
        for response in given
        if response.score is not None and int(response.id) not in picked
    ]
    # Its base models would be slow at every size, so `deep` is drawn with the recipe that it builds on.
    recipe = "full" if run.recipe == "deep" else run.recipe

    def learn(known: Sequence[Response], unseen: Sequence[Response], progress: Progress) -> list[float]:
        training = scoring.train([item], known, recipe=recipe, edits=edits, progress=progress)
        scores = training.items[item.id].model.score(item.id, [response.text for response in unseen])
        return [given.score for given in scores]

    curve = learning_curve(scored, learn, claim.progress)
    with claim.finishing():
        Run.objects.filter(pk=run.pk).update(curve=msgspec.to_builtins(curve))
