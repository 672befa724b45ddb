"""Choosing the `deep` recipe on an item's page."""

import re

import pytest

from authoring.models import Response, Run
from scoring.estimators.deep import plan


@pytest.fixture
def extra(monkeypatch, tmp_path):
    monkeypatch.setattr(plan, "cache_folder", lambda name: tmp_path)
    return lambda installed: monkeypatch.setattr(plan, "has_extra", lambda: installed)


def test_without_the_extra_the_page_says_how_to_get_it(client_as, item, extra):
    extra(False)
    admin = client_as("admin")
    page = admin.get(f"/items/{item.pk}/").text
    refusal = admin.post(f"/items/{item.pk}/train/", {"recipe": "deep"})
    assert re.search(r'value="deep" disabled', page)
    assert all("pip install &quot;.[deep]&quot;" in text for text in (page, refusal.text))
    assert (refusal.status_code, Run.objects.count()) == (400, 0)


@pytest.mark.parametrize(
    ("scored", "note"),
    [(299, "this item has 299, so it would be trained with the full"), (300, "It will take about")],
)
def test_the_page_says_what_to_expect(client_as, item, extra, scored, note):
    extra(True)
    Response.objects.bulk_create(
        Response(item=item, key=str(at), text="It dried up.", human_score=1 if at < scored else None)
        for at in range(310)
    )
    assert note in client_as("admin").get(f"/items/{item.pk}/").text


def test_the_report_says_when_full_was_trained_instead(client_as, item, extra, run_jobs):
    extra(True)
    admin = client_as("admin")
    admin.post(f"/items/{item.pk}/train/", {"recipe": "deep"})
    run_jobs()
    run = Run.objects.get()
    assert run.recipe == "full"
    assert "Trained with the full recipe" in admin.get(run.get_absolute_url(), follow=True).text
