"""A page says what can be done next, and offers nothing that would be refused."""

import pytest
from django.urls import reverse

from authoring.models import Item, Response, Run
from authoring.services.referrals import tallies
from authoring.services.scorings import start_scoring
from scoring.estimators.deep import plan
from scoring.patterns.edits import DeletePattern, edit_to_data


@pytest.fixture
def page(client_as):
    return lambda role, route, key: client_as(role).get(reverse(route, args=[key])).text


def test_those_waiting_for_a_person_are_offered_to_reviewers_and_told_of_before_an_export(
    published, page, users, run_jobs
):
    item = published.item
    referred = reverse("referred", args=[item.pk])
    assert "20 have no score yet" in page("teacher", "item", item.pk)
    assert referred not in page("reviewer", "project_review", item.project_id)
    assert "waiting" not in page("teacher", "exports", item.project_id)

    start_scoring(item=item, actor=users["admin"], percent=25)
    run_jobs()
    count = tallies([item])[item.pk].waiting
    for route, key in (("project_review", item.project_id), ("review", item.pk)):
        assert f"{count} flagged or doubtful responses" in page("reviewer", route, key)
        assert referred in page("reviewer", route, key)
    assert f"{count} responses are still waiting" in page("teacher", "exports", item.project_id)
    assert f"{count} are waiting for a person" in page("teacher", "item", item.pk)


def test_a_blind_sample_is_offered_only_where_one_can_be_drawn(published, page):
    assert "Draw a sample" in page("admin", "report", published.pk)
    published.item.responses.filter(human_score=None).delete()
    report = page("admin", "report", published.pk)
    assert "Draw a sample" not in report
    assert "at least 10 new responses" in report


@pytest.mark.parametrize(("recipe", "is_told"), [("deep", True), ("full", False)])
def test_each_button_that_retrains_a_deep_model_says_what_to_expect(published, page, recipe, is_told):
    item = published.item
    Run.objects.update(recipe=recipe)
    item.edits.create(data=edit_to_data(DeletePattern(pattern="none")))
    for route, key in (("item", item.pk), ("runs", item.pk), ("project_models", item.project_id)):
        assert ("Retraining uses the deep recipe. That" in page("admin", route, key)) == is_told


def test_retraining_all_items_says_how_long_the_deep_ones_take_together(published, page, monkeypatch):
    project = published.item.project
    monkeypatch.setattr(plan, "seconds_for", lambda scored, characters: scored)
    assert "deep items take" not in page("admin", "project_models", project.pk)
    for recipe, scored in (("deep", 300), ("deep", 420), ("deep", 299), ("full", 300)):
        item = Item.objects.create(project=project, name=f"{recipe} {scored}", max_score=1)
        Response.objects.bulk_create(Response(item=item, key=key, human_score=1) for key in range(scored))
        Run.objects.create(
            item=item, recipe=recipe, finished_at=published.finished_at, report=published.report
        )
    assert "The deep items take about 12 minutes" in page("admin", "project_models", project.pk)


def test_retraining_with_the_edits_keeps_the_recipe_of_a_run_that_is_not_published(make_run, page):
    item = make_run().item
    item.edits.create(data=edit_to_data(DeletePattern(pattern="none")))
    assert '<input type="hidden" name="recipe" value="patterns">' in page("admin", "scheme", item.pk)


def test_a_rater_is_told_when_a_colleague_has_the_last_of_a_sample(published, client_as):
    published.blind_scores.create(response=published.item.responses.last(), machine_score=1)
    path = reverse("blind", args=[published.pk])
    assert "Your score" in client_as("admin").get(path).text
    assert "Colleagues have the last 1 response open" in client_as("reviewer").get(path, follow=True).text
