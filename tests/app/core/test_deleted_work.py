"""Models that learned from a deleted student are named, retrained and replaced."""

import pytest

from authoring.models import Item, Run
from authoring.services.deleted_work import replacements
from authoring.services.publishing import publish
from authoring.services.training import start_training
from benchmarks.harness.uploads import import_file
from tests.deployment.classroom import add_responses, train


@pytest.fixture
def old(item, users, run_jobs):
    add_responses(item)
    run = train(item)
    run_jobs()
    publish(run=Run.objects.get(pk=run.pk), actor=users["admin"], reason="It is a test.")
    return Run.objects.get(pk=run.pk)


def delete(admin, response):
    return admin.post(f"/students/{response.student_id}/delete/", follow=True).text


def test_a_published_model_serves_until_its_successor_is_seen(project, item, old, client_as, run_jobs):
    admin, path = client_as("admin"), f"/projects/{project.pk}"
    page = delete(admin, item.responses.first())
    assert "1 model learned" in page
    assert f"run {old.pk}</a> (published)" in page

    for _ in range(2):
        admin.post(f"{path}/retrain-models/")
    run_jobs()
    new = item.runs.exclude(pk=old.pk).get()
    assert (new.recipe, new.scored_count) == (old.recipe, old.scored_count - 1)
    admin.post(f"{path}/replace-models/")
    assert Item.objects.get().published_run.model_id == old.model_id

    page = admin.post(f"{path}/replace-models/", {"run": new.pk}, follow=True).text
    assert Item.objects.get().published_run == new
    assert list(project.blobs.all()) == [new.model]
    assert "These models learned" not in page


def test_a_successor_that_learned_from_the_next_deleted_student_is_not_published(
    project, item, old, client_as, run_jobs
):
    admin = client_as("admin")
    delete(admin, item.responses.first())
    new = train(item)
    run_jobs()
    delete(admin, item.responses.first())
    admin.post(f"/projects/{project.pk}/replace-models/", {"run": new.pk})
    assert Item.objects.get().published_run == old
    assert replacements(project)[0].needs_training


def test_a_model_that_was_trained_before_she_came_is_not_named(project, item, old, client_as):
    data = b"id,item,student,response\nlate,puddle,S99,It dried."
    import_file(project=project, data=data, name="late.csv", actor=None)
    assert "learned from it" not in delete(client_as("admin"), item.responses.latest("pk"))
    assert replacements(project) == []


def test_the_items_of_a_unit_learn_from_each_other(project, item, client_as, run_jobs):
    Item.objects.update(unit="water")
    other = project.items.create(name="mist", unit="water", rubric=item.rubric, max_score=2)
    add_responses(item)
    start_training(items=list(project.items.all()), actor=None, recipe="patterns")
    run_jobs()
    reply = client_as("admin").post(f"/items/{item.pk}/delete/", {"name": item.name}, follow=True)
    assert "These models learned" in reply.text
    assert [each.item for each in replacements(project)] == [other]
