"""Responses that are set aside, so that no edit can flatter a report."""

import pytest
from django.urls import reverse

from authoring.models import Run
from authoring.services import review
from authoring.services.comparing import compare
from authoring.services.edits import last_entry, save_edits
from authoring.services.held_out import report_of
from authoring.services.training import start_training
from authoring.services.workbenches import workbench_of
from scoring import evaluation
from scoring.patterns import DecideAlternative


@pytest.fixture
def train(demo_item, users, run_jobs):
    def train():
        (run,) = start_training(items=[demo_item], actor=users["admin"], recipe="patterns")
        run_jobs()
        return Run.objects.get(pk=run.pk)

    return train


def edit(item, actor, alternative):
    edits = [DecideAlternative(word="condense", alternative=alternative, decision="accept")]
    save_edits(item=item, workbench=workbench_of(item), edits=edits, actor=actor, seen=last_entry(item))


def test_a_text_keeps_its_place_whatever_its_id_but_a_common_answer_is_shared_out():
    texts = [f"The vapour condensed on glass number {n}." for n in range(400)]
    places = [evaluation.is_set_aside("1", text) for text in texts]
    assert places == [evaluation.is_set_aside("2", f" {text.upper()}") for text in texts]
    assert 70 < sum(places) < 130
    assert 70 < sum(evaluation.is_set_aside(str(n), "It condensed.") for n in range(400)) < 130


def test_after_an_edit_the_figures_come_from_responses_that_nobody_was_shown(
    demo_item, train, users, client_as, monkeypatch
):
    monkeypatch.setattr(evaluation, "MIN_SCORED_TO_SET_ASIDE", 100)
    first = train()
    aside = first.predictions.filter(set_aside=True)
    hidden = {row.response_id for row in aside}
    assert report_of(first).n == 130 > len(hidden) > 15
    assert hidden.isdisjoint(int(each.id) for each in workbench_of(demo_item).responses)
    assert hidden.isdisjoint(row.response_id for row in review.queue([first], review.Filters()))
    admin = client_as("admin")
    assert admin.get(reverse("case", args=[aside[0].pk])).status_code == 404
    marking = reverse("findings", args=[aside[0].response_id, first.pk])
    assert "Mark as" not in admin.get(marking).text
    assert admin.post(marking, {"idea": first.scheme["ideas"][0]["id"], "states": "yes"}).status_code == 400

    edit(demo_item, users["teacher"], "sweats")
    second = train()
    report, comparison = report_of(second), compare(first, second)
    assert (second.scored_count, report.n, comparison.after.n) == (130, len(hidden), len(hidden))
    assert not any("optimistic" in notice for notice in report.notices)
    assert hidden.isdisjoint(change.response for change in comparison.changes)
    assert "only from responses that are set aside" in admin.get(reverse("report", args=[second.pk])).text


def test_an_edit_that_could_see_every_response_is_not_called_better(
    demo_item, make_run, poor_run, users, monkeypatch
):
    assert "agrees with people better" in compare(poor_run, make_run()).conclusion
    edit(demo_item, users["teacher"], "sweats")
    monkeypatch.setattr(evaluation, "MIN_SCORED_TO_SET_ASIDE", 100)
    tuned = make_run(last_edit_id=last_entry(demo_item))
    assert compare(poor_run, tuned).conclusion.startswith("No clear difference")
    assert "optimistic" in report_of(tuned).notices[0]
