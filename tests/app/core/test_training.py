from django.db.models import F

from authoring.models import Edit, Item, Job, Run
from authoring.services.loaded import model_of
from authoring.services.training import start_training


def test_training_stores_a_model_its_scheme_and_held_out_predictions(demo_item, client_as, run_jobs):
    accept = {"type": "DecideAlternative", "word": "vapor", "alternative": "zorbex", "decision": "accept"}
    edit = Edit.objects.create(item=demo_item, data=accept)
    client = client_as("developer")
    pages = [client.post(f"/items/{demo_item.pk}/train/", {"recipe": "patterns"}).url for _ in range(2)]
    assert "Cancel" in client.get(pages[0]).text
    run_jobs()

    run = Run.objects.get()
    assert pages == [run.get_absolute_url()] * 2
    assert (run.recipe, run.last_edit_id, run.scored_count) == ("patterns", edit.pk, 130)
    assert run.predictions.filter(human_score=F("response__human_score")).count() == 130
    assert run.predictions.values("fold").distinct().count() > 1
    assert "zorbex" in str(run.scheme)
    assert f"{run.qwk:.2f}" in client.get(pages[0], follow=True).text

    Item.objects.update(name="renamed")
    full, empty = model_of(run).score(run.item_key, ["The can cools the air, so its vapor condenses.", ""])
    assert full.score > empty.score
    assert model_of(run) is model_of(Run.objects.get())


def test_a_cancelled_run_stores_nothing_and_can_be_started_again(item, client_as, run_jobs):
    [run] = start_training(items=[item], actor=None)
    client_as("developer").post(f"/jobs/{run.job_id}/cancel/")
    assert run_jobs() == []
    assert "Train again" in client_as("developer").get(run.get_absolute_url()).text
    assert start_training(items=[item], actor=None) != [run]


def test_a_unit_shares_a_job_and_one_items_failure_does_not_stop_the_rest(item, run_jobs):
    fields = {"project": item.project, "rubric": item.rubric, "max_score": 2, "unit": "water"}
    sound, broken = (Item.objects.create(name=name, **fields) for name in ("sound", "broken"))
    Edit.objects.create(item=broken, data={"type": "Unheard of"})
    start_training(items=[item, sound, broken], actor=None, recipe="patterns")
    assert Job.objects.count() == 2

    run_jobs(allow_failure=True)
    outcomes = {run.item.name: (run.job.state, run.model_id is not None) for run in Run.objects.all()}
    assert outcomes == {"puddle": ("done", True), "sound": ("done", True), "broken": ("failed", False)}
