"""A project of any size, part way through its work, made by repeating the demo's responses."""

import random
from functools import cache
from itertools import cycle

import msgspec
from django.utils import timezone

from authoring.models import (
    HumanScore,
    Import,
    Item,
    MachineScore,
    Prediction,
    Project,
    Response,
    Run,
    Student,
)
from authoring.models.publications import Publication
from authoring.models.review import Verdict
from authoring.services.blobs import store_blob
from authoring.services.demo import FOLDER, demo_items
from authoring.services.held_out import make_report
from authoring.services.referrals import refer_within_budget
from scoring import items, kinds
from scoring.formats.responses import read_responses
from scoring.training.results import TrainedItem

SAMPLE = 300
_WRONG = 0.25


def fill(project: Project, size: int, item_count: int) -> None:
    """People scored all of every second item. Of the others they scored 300, and a model the rest."""
    batch = Import.objects.create(
        project=project, file_name="all.csv", state=Import.State.DONE, row_count=size
    )
    count = -(-size // item_count)
    students = Student.objects.bulk_create(Student(project=project, key=f"S{n}") for n in range(count))
    for number, value in zip(range(item_count), cycle(demo_items().values())):
        item = Item.objects.create(
            project=project,
            name=f"{value.id} {number}",
            prompt=value.prompt,
            rubric=value.rubric,
            max_score=value.scale.maximum,
        )
        _fill_item(item, value.id, batch, students, min(SAMPLE, count // 2) if number % 2 else count)


def _fill_item(item: Item, demo: str, batch: Import, students: list[Student], scored: int) -> None:
    chance, examples = random.Random(item.pk), _examples(demo)
    given = [chance.choice(examples) for _ in students]
    points = item.scale.points
    guesses = [chance.choice(points) if chance.random() < _WRONG else each.score or 0.0 for each in given]
    responses = Response.objects.bulk_create(
        Response(
            item=item,
            key=str(row),
            student_id=student.pk,
            batch_id=batch.pk,
            text=f"{each.text} {chance.choice(examples).text}",
            human_score=each.score if row < scored else None,
            machine_score=None if row < scored else guess,
        )
        for row, (student, each, guess) in enumerate(zip(students, given, guesses, strict=True))
    )
    rows = list(zip(responses, guesses, strict=True))
    last_score = HumanScore.objects.bulk_create(
        HumanScore(response_id=response.pk, score=response.human_score, source=HumanScore.Source.IMPORT)
        for response in responses[:scored]
    )[-1]

    # The first item has two runs, to compare.
    for _ in range(1 if item.project.items.count() > 1 else 2):
        run = _run(item, demo, rows[:scored], last_score.pk)
    Publication.objects.create(run=run)
    Item.objects.filter(pk=item.pk).update(published_run=run)
    MachineScore.objects.bulk_create(
        MachineScore(
            response_id=row.pk, run_id=run.pk, score=guess, raw_score=guess, confidence=chance.random()
        )
        for row, guess in rows[scored:]
    )
    refer_within_budget(item, 15)
    Verdict.objects.bulk_create(
        Verdict(
            response_id=row.response_id,
            run=run,
            kind=Verdict.Kind.MODEL_WRONG,
            human_score=row.human_score,
            machine_score=row.score,
        )
        for row in list(run.predictions.filter(gap__gt=0))[::10]
    )


def _run(item: Item, demo: str, rows: list[tuple[Response, float]], last_score_id: int) -> Run:
    run = Run(
        item=item,
        recipe=_trained(demo).model.recipe,
        item_key=demo,
        model=store_blob(item.project, _trained(demo).model.to_bytes()),
        scheme=msgspec.to_builtins(_trained(demo).scheme),
        read_at=timezone.now(),
        finished_at=timezone.now(),
        last_score_id=last_score_id,
        scored_count=len(rows),
    )
    run.save()
    predictions = Prediction.objects.bulk_create(
        Prediction(
            run_id=run.pk,
            response_id=response.pk,
            fold=0,
            human_score=response.human_score or 0.0,
            score=score,
            raw_score=score,
            confidence=0.5,
            gap=abs(score - (response.human_score or 0.0)),
        )
        for response, guess in rows
        for score in [guess if (response.pk + run.pk) % 10 else response.human_score or 0.0]
    )
    report = make_report(run, predictions, ())
    run.report, run.qwk = msgspec.to_builtins(report), report.qwk
    run.save()
    return run


@cache
def _examples(demo: str) -> list[items.Response]:
    return [r for r in read_responses(FOLDER / "responses.csv") if r.item == demo and r.score is not None]


@cache
def _trained(demo: str) -> TrainedItem:
    return kinds.train([demo_items()[demo]], _examples(demo)).items[demo]
