"""Scoring and exporting a project ask the database no more for many items than for few."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from authoring.models import Item, Job, Response, Run
from authoring.models.scorings import Scoring


@pytest.fixture
def add_items(project, make_run):
    """Copies of the demo's item, each with its own published run and two responses."""
    first = make_run()

    def add(count):
        for _ in range(count):
            item, run = Item.objects.get(pk=first.item_id), Run.objects.get(pk=first.pk)
            item.pk, item.name = None, f"copy {project.items.count()}"
            item.save()
            run.pk, run.item = None, item
            run.save()
            Item.objects.filter(pk=item.pk).update(published_run=run)
            Response.objects.bulk_create(
                Response(item=item, text=text) for text in ("It cools.", "It leaks.")
            )
        return project.items.exclude(published_run=None).order_by("pk")

    return add


def test_the_queries_do_not_grow_with_the_items(project, add_items, client_as, run_jobs):
    admin, counts = client_as("admin"), []
    for more in (1, 4):
        items = add_items(more)
        with CaptureQueriesContext(connection) as scoring:
            admin.post(reverse("score_project", args=[project.pk]))
        counts.append([len(scoring)])
        run_jobs()
        asked = {"table": "responses", "item": [item.pk for item in items]}
        with CaptureQueriesContext(connection) as exporting:
            file = admin.get(reverse("download", args=[project.pk]), asked).getvalue().decode()
        counts[-1].append(len(exporting))
        assert file.count(",model,") == 2 * len(items)
    assert counts[0] == counts[1]


def test_each_item_keeps_its_budget_and_one_refusal_stops_no_other(project, add_items, client_as, run_jobs):
    usual, rescaled, fresh = add_items(3)
    Scoring.objects.create(run=usual.published_run, percent=50, chunks_left=0)
    Item.objects.filter(pk=rescaled.pk).update(max_score=9)
    admin = client_as("admin")
    for _ in range(2):
        page = admin.post(reverse("score_project", args=[project.pk]), follow=True)
    assert "has changed since run" in page.text
    assert Job.objects.filter(kind="score").count() == 2
    run_jobs()
    done = Scoring.objects.filter(scored=2).values_list("run__item", "percent")
    assert dict(done) == {usual.pk: 50, fresh.pk: 15}


def test_the_models_page_lists_numbered_items_in_order(project, client_as):
    for name in ("Q10", "q2", "Q1"):
        project.items.create(name=name, max_score=1)
    rows = client_as("admin").get(reverse("project_models", args=[project.pk])).context["rows"]
    assert [row.item.name for row in rows] == ["Q1", "q2", "Q10"]
