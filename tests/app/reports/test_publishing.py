import pytest
from django.urls import reverse

from authoring.models import Blob, Edit, Item, Job
from authoring.services.item_status import item_statuses
from authoring.services.publishing import publications, publish, roll_back
from authoring.services.scores import give_score
from scoring.errors import InputError


def live(item):
    return Item.objects.get(pk=item.pk).published_run


@pytest.mark.parametrize(
    ("role", "status"), [("admin", 302), ("developer", 403), ("teacher", 403), ("outsider", 404)]
)
def test_only_an_admin_publishes(client_as, make_run, role, status):
    run = make_run()
    assert client_as(role).post(reverse("publish", args=[run.pk])).status_code == status
    assert (live(run.item) == run) == (role == "admin")


def test_publishing_what_is_not_ready_takes_a_recorded_reason(client_as, poor_run):
    client, url = client_as("admin"), reverse("publish", args=[poor_run.pk])
    assert client.post(url, {"reason": "  "}).status_code == 400
    client.post(reverse("publish_ready", args=[poor_run.item.project_id]))
    assert live(poor_run.item) is None
    client.post(url, {"reason": "Practice only"})
    assert live(poor_run.item) == poor_run
    for name, pk in [("runs", poor_run.item_id), ("report_file", poor_run.pk)]:
        assert "Practice only" in client.get(reverse(name, args=[pk])).text


def test_rolling_back_walks_back_through_what_was_published(make_run, users):
    admin = users["admin"]
    first, second, third = runs = [make_run() for _ in range(3)]
    for run in (*runs, third):
        publish(run=run, actor=admin)
    assert roll_back(run=third, actor=admin) == second
    with pytest.raises(InputError, match="no longer"):
        roll_back(run=third, actor=admin)
    assert roll_back(run=second, actor=admin) == first == live(first.item)
    with pytest.raises(InputError, match="No model was published before"):
        roll_back(run=first, actor=admin)
    assert publications(first.item).count() == 5


def test_ready_models_are_published_together_but_not_one_that_was_rolled_back(
    client_as, published, make_run, users
):
    newer, client = make_run(), client_as("admin")
    url = reverse("publish_ready", args=[newer.item.project_id])
    client.post(url)
    assert live(newer.item) == newer
    roll_back(run=newer, actor=users["admin"])
    client.post(url)
    assert live(newer.item) == published


def test_a_model_of_another_scale_is_not_published(make_run, users):
    run = make_run()
    Item.objects.update(max_score=5)
    with pytest.raises(InputError, match="scale"):
        publish(run=run, actor=users["admin"])


def test_a_damaged_model_leaves_the_published_one_serving(published, make_run, users):
    run = make_run()
    run.model = Blob.objects.create(project=run.item.project, sha256="0" * 64, size=3, data=b"bad")
    with pytest.raises(InputError, match="damaged"):
        publish(run=run, actor=users["admin"])
    assert live(run.item) == published


def test_an_item_says_what_has_changed_since_its_model(published, item, scored, users):
    def changes():
        return [row.changes for row in item_statuses(list(Item.objects.order_by("name")))]

    give_score(responses=[item.responses.create(text="sun")], score=1, source="import", actor=users["admin"])
    assert changes() == [(), ()]
    Edit.objects.create(item=published.item)
    give_score(responses=scored(1)[:2], score=2, source="review", actor=users["admin"])
    scored(0)[0].delete()
    published.item.save()
    assert changes()[0] == (
        "the item was edited",
        "the scheme was edited",
        "2 new or changed scores",
        "scored responses were removed",
    )


def test_one_failure_does_not_stop_the_rest_of_a_project(client_as, published, item, users, run_jobs):
    give_score(responses=[item.responses.create(text="sun")], score=2, source="import", actor=users["admin"])
    Item.objects.filter(pk=item.pk).update(max_score=1, name="a puddle")
    client, project = client_as("admin"), item.project_id
    for _ in range(2):
        client.post(reverse("retrain", args=[project]))
    assert len(client.get(reverse("project_models", args=[project])).context["jobs"]) == 2
    assert "No worker is running" in client.get(reverse("project_jobs", args=[project])).text

    assert [job.state for job in run_jobs(allow_failure=True)] == [Job.State.FAILED, Job.State.DONE]
    page = client.get(reverse("project_models", args=[project]))
    failed, retrained = page.context["rows"]
    assert failed.attempt.job.error
    assert "Failed" in page.text
    assert (retrained.latest.recipe, retrained.published, retrained.has_unpublished) == (
        "patterns",
        published,
        True,
    )


def test_two_runs_are_compared_on_the_responses_that_they_share(
    client_as, make_run, demo_item, scored, users
):
    mended, broken = scored(3)[:20], scored(0)[0]
    older = make_run(dict.fromkeys(mended, 1))
    fresh = demo_item.responses.filter(human_score=None).first()
    give_score(responses=[fresh], score=0, source="import", actor=users["admin"])
    newer = make_run({broken: 1, fresh: 3})
    for first, second in [(older, newer), (newer, older)]:
        page = client_as("teacher").get(reverse("compare", args=[first.pk]), {"with": second.pk})
        result = page.context["result"]
        assert (result.after.n, result.better, result.worse) == (130, 20, 1)
        assert [response for _, response in page.context["changes"]] == [broken, *mended]
        assert "The newer run agrees with people better" in page.text


def test_one_changed_score_could_be_chance(client_as, make_run, scored):
    make_run({scored(0)[0]: 1})
    assert "could be chance" in client_as("admin").get(reverse("compare", args=[make_run().pk])).text


def test_qwk_over_runs_is_a_chart(client_as, poor_run, published):
    poor, good = client_as("reviewer").get(reverse("runs", args=[published.item_id])).context["chart"].dots
    assert poor.x < good.x
    assert poor.y_low > poor.y > poor.y_high > good.y
    assert (poor.reading.marked, good.reading.marked) == (False, True)
