"""What pages say of runs, scores and counts is what stands now."""

from django.urls import reverse

from authoring.models import Item, Job, Run
from authoring.services import review
from authoring.services.publishing import publish
from authoring.services.scores import give_score
from authoring.views import scorings
from tests.app.forms import form_of


def test_the_items_tab_gives_the_published_runs_agreement(published, poor_run, client_as):
    page = client_as("admin").get(published.item.project.get_absolute_url())
    assert poor_run.qwk < published.qwk == page.context["rows"][0][0].qwk
    assert "A newer run is not" in page.text


def test_rollback_passes_over_a_deleted_model(make_run, users, client_as):
    first, second, third = runs = [make_run() for _ in range(3)]
    for run in runs:
        publish(run=run, actor=users["admin"])
    admin, page = client_as("admin"), reverse("runs", args=[first.item_id])
    Run.objects.filter(pk__in=[first.pk, second.pk]).update(model=None)
    assert "Roll back" not in admin.get(page).text
    assert "can no longer be used" in admin.get(reverse("report", args=[second.pk])).text
    Run.objects.filter(pk=first.pk).update(model=third.model)
    assert f"Roll back to run {first.pk}<" in admin.get(page).text
    admin.post(reverse("roll_back", args=[third.pk]))
    assert Item.objects.get().published_run_id == first.pk


def test_publishing_from_a_stale_page_names_the_run_that_it_would_replace(make_run, users, client_as):
    mine, hers = make_run(), make_run()
    send = form_of(client_as("admin").get(reverse("report", args=[mine.pk])), "seen")
    publish(run=hers, actor=users["admin"])
    both_sides = send()
    assert f"Run {hers.pk}" in both_sides.text
    assert Item.objects.get().published_run_id == hers.pk
    form_of(both_sides, "seen")()
    assert Item.objects.get().published_run_id == mine.pk


def test_a_budget_from_a_stale_page_is_a_conflict(published, client_as, run_jobs):
    url = reverse("scoring", args=[published.item_id])
    mine, hers = (form_of(client_as(who).get(url), "percent") for who in ("admin", "teacher"))
    hers(percent=50)
    run_jobs()
    assert mine(percent=5).status_code == 409


def test_counts_that_were_read_before_a_scoring_ended_are_loaded_again(
    published, client_as, run_jobs, monkeypatch
):
    admin, url = client_as("admin"), reverse("scoring", args=[published.item_id])
    admin.post(url, {"percent": 50})
    read = scorings.item_statuses
    monkeypatch.setattr(scorings, "item_statuses", lambda *asked: (read(*asked), run_jobs())[0])
    assert 'hx-trigger="every 1s"' in admin.get(url).text
    assert not Job.objects.filter(state__in=Job.ACTIVE).exists()


def test_a_verdict_that_is_taken_back_rejoins_the_queue_of_a_later_run(make_run, scored, users):
    response = scored(3)[0]
    first = make_run({response: 0})
    prediction = first.predictions.get(response=response)
    verdict = review.give_verdict(
        prediction=prediction, kind="rater_wrong", new_score=0, actor=users["admin"]
    )
    later = make_run()
    assert not review.queue([later], review.Filters()).exists()
    review.take_back(verdict=verdict, actor=users["admin"])
    assert [row.response for row in review.queue([later], review.Filters(direction="low"))] == [response]


def test_a_case_states_todays_score_and_keeps_a_note_that_met_a_change(make_run, scored, users, client_as):
    response = scored(3)[0]
    prediction = make_run({response: 0}).predictions.get(response=response)
    reviewer, url = client_as("reviewer"), reverse("case", args=[prediction.pk])
    send = form_of(reviewer.get(url), "seen")
    give_score(responses=[response], score=2, source="review", actor=users["admin"])
    assert "<dt>Rater</dt><dd>2</dd>" in reviewer.get(url).text

    both_sides = send(kind="model_wrong", comment="It misses the cooling.")
    assert "changed to 2" in both_sides.text
    form_of(both_sides, "seen")()
    assert response.verdicts.values_list("human_score", "note").get() == (2, "It misses the cooling.")
