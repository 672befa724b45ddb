"""Finished runs whose held-out scores a test chooses, around a real model that is trained once."""

from functools import cache

import msgspec
import pytest
from django.db.models import Max
from django.utils import timezone

from authoring.models import HumanScore, Prediction, Run
from authoring.services.blobs import store_blob
from authoring.services.demo import FOLDER, demo_items
from authoring.services.held_out import make_report
from authoring.services.publishing import publish
from scoring.formats.responses import read_responses
from scoring.kinds import train


@cache
def trained():
    responses = [r for r in read_responses(FOLDER / "responses.csv") if r.item == "condensation"]
    return train([demo_items()["condensation"]], responses, recipe="patterns").items["condensation"]


@pytest.fixture
def model():
    return trained().model


@pytest.fixture
def make_run(demo_item):
    """`make_run({response: 3})` agrees with the first rater on every other scored response."""

    def make(machine=None, **fields):
        run = Run(
            item=demo_item,
            recipe="patterns",
            item_key="condensation",
            model=store_blob(demo_item.project, trained().model.to_bytes()),
            scheme=msgspec.to_builtins(trained().scheme),
            read_at=timezone.now(),
            finished_at=timezone.now(),
            last_score_id=HumanScore.objects.aggregate(last=Max("pk"))["last"],
            **fields,
        )
        rows = []
        for response in demo_item.responses.exclude(human_score=None).order_by("pk"):
            score = (machine or {}).get(response, response.human_score)
            rows.append(
                Prediction(
                    run=run,
                    response=response,
                    fold=0,
                    human_score=response.human_score,
                    second_score=response.second_score,
                    score=score,
                    raw_score=score,
                    confidence=0.6,
                    gap=abs(score - response.human_score),
                )
            )
        report = make_report(run, rows, ())
        run.report, run.qwk, run.scored_count = msgspec.to_builtins(report), report.qwk, len(rows)
        run.save()
        Prediction.objects.bulk_create(rows)
        return run

    return make


@pytest.fixture
def scored(demo_item):
    """`scored(2)` are the responses that both raters gave 2, and `scored(2, 3)` those that they differ on."""

    def find(first, second=None):
        rows = demo_item.responses.filter(human_score=first, second_score=first if second is None else second)
        return list(rows.order_by("pk"))

    return find


@pytest.fixture
def poor_run(make_run, scored):
    return make_run(dict.fromkeys(scored(3), 0))


@pytest.fixture
def published(make_run, users):
    run = make_run()
    publish(run=run, actor=users["admin"])
    run.item.refresh_from_db()
    return run
