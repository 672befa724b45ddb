"""A blind sample stays blind, can be corrected, and has the last word."""

import pytest
from django.urls import reverse

from authoring.services.exports.results import Result, Results
from authoring.services.item_status import item_statuses
from authoring.services.items import update_item
from authoring.services.referrals import tallies, waiting
from authoring.services.samples import sample_of, score_blind, start_sample
from authoring.services.scorings import start_scoring
from authoring.services.tokens import create_token
from authoring.services.workbenches import workbench_of
from tests.app.forms import form_of


@pytest.fixture
def sampled(published, users, run_jobs):
    """The published run, whose model scored 20 responses before all 20 were drawn."""
    start_scoring(item=published.item, actor=users["admin"], percent=50)
    run_jobs()
    start_sample(run=published, size=50, actor=users["admin"])
    run_jobs()
    return published


def finish(run, actor, score=lambda entry: entry.machine_score):
    for entry in run.blind_scores.filter(human_score=None):
        score_blind(entry=entry, score=score(entry), actor=actor)


def test_the_workbench_leaves_out_a_sample_until_it_is_finished(sampled, users):
    drawn = {str(pk) for pk in sampled.blind_scores.values_list("response", flat=True)}
    assert drawn.isdisjoint(each.id for each in workbench_of(sampled.item).responses)
    finish(sampled, users["admin"])
    assert drawn <= {each.id for each in workbench_of(sampled.item).responses}


def test_reviewers_are_led_to_a_sample_and_exporters_are_warned_of_it(sampled, users, client_as):
    queue, exports = (reverse(name, args=[sampled.item.project_id]) for name in ("project_review", "exports"))
    reviewer, admin, sample = client_as("reviewer"), client_as("admin"), reverse("blind", args=[sampled.pk])
    assert sample in reviewer.get(queue).text
    assert "20 responses are in an unfinished blind sample" in admin.get(exports).text
    finish(sampled, users["admin"])
    assert sample not in reviewer.get(queue).text
    assert "blind sample" not in admin.get(exports).text


def test_no_page_export_or_call_shows_a_sampled_machine_score(sampled, users, client_as):
    item, admin = sampled.item, client_as("admin")
    first, second = sampled.blind_scores.all()[:2]
    score_blind(entry=first, score=1, actor=users["admin"])

    for show in ("model", *(f"{point:g}" for point in item.scale.points)):
        page = admin.get(reverse("responses", args=[item.pk]), {"show": show}).context["page"]
        assert {row.scored_by for row in page} <= {"person"}
    assert not waiting([item]).exists()
    assert Results().of([first.response_id, second.response_id]) == {
        first.response_id: Result(1, "person"),
        second.response_id: Result(flags="blind_sample"),
    }
    token = create_token(project=item.project, actor=users["admin"], name="t", role="admin")
    for entry in (first, second):
        page = admin.get(reverse("response", args=[entry.response_id]))
        assert "hidden until the sample is finished" in page.text
        assert "confident" not in page.text
        told = admin.get(
            f"/api/v1/responses/{entry.response_id}", headers={"Authorization": f"Bearer {token}"}
        )
        assert [told.json()[key] for key in ("machine_score", "confidence", "evidence")] == [None] * 3
    tally = tallies([item])[item.pk]
    assert (tally.in_sample, tally.unscored, tally.by_model) == (19, 0, 0)
    assert start_scoring(item=item, actor=users["admin"], rescore=True).chunks_left == 0

    finish(sampled, users["admin"])
    assert item.responses.exclude(machine_score=None).count() == 20


@pytest.mark.parametrize("how", ["by the button", "by a new scale"])
def test_a_sample_that_is_given_up_hands_its_scores_back_and_cannot_be_drawn_again(
    sampled, users, client_as, how
):
    item, admin = sampled.item, client_as("admin")
    score_blind(entry=sampled.blind_scores.first(), score=1, actor=users["admin"])
    if how == "by the button":
        assert client_as("teacher").post(reverse("sample_give_up", args=[sampled.pk])).status_code == 403
        admin.post(reverse("sample_give_up", args=[sampled.pk]))
    else:
        item.max_score = 4
        update_item(item=item, actor=users["admin"])
    assert sample_of(sampled) is None
    assert not item.responses.filter(human_score=None, machine_score=None).exists()
    assert waiting([item]).exists()
    assert admin.post(reverse("sample", args=[sampled.pk]), {"size": 50}).status_code == 400


def test_a_slip_is_corrected_and_a_stale_correction_shows_both_sides(sampled, users, client_as):
    teacher, url = client_as("teacher"), reverse("blind", args=[sampled.pk])
    page = teacher.get(url)
    response = page.context["response"]
    form_of(page, "response")(score=3)
    assert f"?correct={response.pk}" in teacher.get(url).text
    mine, hers = (
        form_of(client.get(url, {"correct": response.pk}), "response")
        for client in (teacher, client_as("admin"))
    )
    mine(score=0)
    assert hers(score=2).status_code == 409
    response.refresh_from_db()
    assert (response.human_score, response.blind_scores.get().human_score) == (0, 0)

    finish(sampled, users["teacher"])
    assert sample_of(sampled).corrected_late == 0
    assert f"?correct={response.pk}" in teacher.get(url, {"correct": ""}).text
    form_of(teacher.get(url, {"correct": response.pk}), "response")(score=1)
    report = teacher.get(reverse("report", args=[sampled.pk])).text
    assert "1 of its scores was corrected after the result was shown" in report


def test_a_model_that_its_sample_rejects_is_ready_nowhere(sampled, users, client_as):
    item, admin = sampled.item, client_as("admin")
    pages = [("report", sampled.pk), ("report_file", sampled.pk), ("runs", item.pk), ("scoring", item.pk)]
    pages += [("project_models", item.project_id)]

    def says_ready():
        return {">Ready<" in admin.get(reverse(name, args=[key])).text for name, key in pages}

    assert says_ready() == {True}
    finish(sampled, users["admin"], lambda entry: 3 - entry.machine_score)
    assert says_ready() == {False}
    assert admin.get(reverse("report_data", args=[sampled.pk])).json()["items"][0]["verdict"] != "ready"
    sampled.publications.all().delete()
    assert not item_statuses([item])[0].is_ready_to_publish


def test_grading_suggests_nothing_for_a_sampled_response(sampled, users, client_as):
    item, admin, htmx = sampled.item, client_as("admin"), {"HX-Request": "true"}
    drawn = sampled.blind_scores.first().response
    twin = item.responses.create(text=drawn.text)

    def turn(show):
        return admin.get(reverse("grade", args=[item.pk]), {"show": show}, headers=htmx)

    assert turn(f"{drawn.pk} {twin.pk}").context["shown"] == str(twin.pk)
    page = turn(drawn.pk)
    assert [each for each in ("Suggested score", "<mark", 'id="confirm"') if each in page.text] == []
    form_of(page, "responses")(score=1)
    assert item.responses.get(pk=drawn.pk).human_score == 1
    finish(sampled, users["admin"])
    assert "Suggested score" in turn(drawn.pk).text
