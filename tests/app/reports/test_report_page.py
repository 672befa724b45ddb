import json

import pytest
from django.urls import reverse

from authoring.models import Edit, HumanScore, Response
from authoring.services.held_out import report_of
from authoring.services.publishing import needs_reason
from authoring.services.samples import sample_of
from authoring.services.scores import give_score
from authoring.services.training import start_training
from authoring.views import report
from scoring.patterns.edits import DecideAlternative, edit_to_data


def test_the_page_the_file_and_the_json_tell_the_same(client_as, make_run, scored):
    run = make_run(dict.fromkeys(scored(1)[:5], 2))
    client = client_as("reviewer")
    page, file, data = (
        client.get(reverse(name, args=[run.pk])) for name in ("report", "report_file", "report_data")
    )
    (stored,) = json.loads(data.content)["items"]
    assert (stored["item"], stored["n"], stored["confusion"][1][2]) == ("condensation", 130, 5)
    for html in (page.text, file.text):
        assert "<h2>Ready</h2>" in html
        assert f"{stored['qwk']:.3f}" in html
    assert "attachment" in file["Content-Disposition"]
    assert "href=" not in file.text
    assert "<h2>Ready</h2>" in client.get(reverse("project_report_file", args=[run.item.project_id])).text


def test_each_cell_of_the_matrix_opens_as_many_responses_as_it_counts(client_as, make_run, scored, users):
    give_score(responses=scored(0)[:2], score=0.5, source="import", actor=users["admin"])
    run = make_run(
        dict.fromkeys(scored(1)[:5], 2) | dict.fromkeys(Response.objects.filter(human_score=0.5), 0)
    )
    client = client_as("teacher")
    for human, machine in [(1, 0), (1, 1), (1, 2), (0, 0)]:
        query = {"run": run.pk, "human": human, "machine": machine}
        listed = client.get(reverse("review", args=[run.item_id]), query).context["page"].paginator.count
        assert listed == report_of(run).confusion[human][machine] > 0


def test_a_run_with_no_scores_says_so_on_every_page(client_as, item, users, run_jobs):
    (run,) = start_training(items=[item], actor=users["admin"], recipe="patterns")
    run_jobs()
    client = client_as("admin")
    assert "There are no scored responses" in client.get(reverse("report", args=[run.pk])).text
    assert "No run has had scored responses" in client.get(reverse("runs", args=[item.pk])).text
    client.post(reverse("publish", args=[run.pk]), {"reason": "A trial"})
    assert "no telling what agreement" in client.get(reverse("scoring", args=[item.pk])).text


def test_figures_are_called_optimistic_once_people_have_tuned_them(make_run, demo_item, scored, users):
    assert report_of(make_run()).notices == ()
    give_score(responses=scored(1)[:2], score=2, source="review", actor=users["reviewer"])
    edit = DecideAlternative(word="vapor", alternative="mist", decision="accept")
    last = Edit.objects.create(item=demo_item, data=edit_to_data(edit))
    (notice,) = report_of(make_run(last_edit_id=last.pk)).notices
    assert "optimistic: people made 1 edit and 2 score changes" in notice


def test_responses_that_a_model_picked_never_estimate_agreement(demo_item, users, run_jobs):
    def train_after_grading(responses):
        give_score(responses=responses, score=1, source=HumanScore.Source.GRADING, actor=users["teacher"])
        (run,) = start_training(items=[demo_item], actor=users["admin"], recipe="patterns")
        run_jobs()
        run.refresh_from_db()
        return run.scored_count, report_of(run).n

    ungraded = list(demo_item.responses.filter(human_score=None))
    assert train_after_grading(ungraded[:5]) == (135, 130)
    assert train_after_grading(ungraded[5:]) == (150, 150)


@pytest.mark.parametrize(("agrees", "words"), [(True, "bears out"), (False, "trust the sample")])
def test_a_blind_sample_checks_the_report(client_as, make_run, run_jobs, agrees, words):
    run = make_run()
    admin, teacher = client_as("admin"), client_as("teacher")
    admin.post(reverse("sample", args=[run.pk]), {"size": 50})
    run_jobs()
    assert admin.post(reverse("sample", args=[run.pk]), {"size": 50}).status_code == 400
    assert not run.blind_scores.filter(response__predictions__run=run).exists()
    assert not run.item.responses.exclude(machine_score=None).exists()

    url = reverse("blind", args=[run.pk])
    for _ in range(20):
        assert sample_of(run).report is None
        page = teacher.get(url)
        assert "What the model said" not in page.text
        entry = run.blind_scores.get(response=page.context["response"])
        score = entry.machine_score if agrees else 3 - entry.machine_score
        teacher.post(url, {"response": entry.response_id, "score": f"{score:g}"})

    assert words in admin.get(reverse("report", args=[run.pk])).text
    assert needs_reason(run) != agrees
    assert not run.item.responses.filter(human_score=None).exists()


def test_the_learning_curve_is_a_job_of_its_own(client_as, make_run, demo_item, run_jobs, monkeypatch):
    demo_item.responses.filter(key__gt="c045").delete()
    run = make_run()
    client = client_as("developer")
    for _ in range(2):
        client.post(reverse("curve", args=[run.pk]))
    # It ends just after the page has read the run.
    read, ran = report.get_run, []
    monkeypatch.setattr(report, "get_run", lambda *asked: (read(*asked), ran.extend(run_jobs()))[0])
    page = client.get(reverse("report", args=[run.pk]))
    assert len(ran) == 1
    assert [point.size for point in page.context["part"]["curve"].points] == [5, 9, 18, 36]
    assert "More scoring would" in page.text
    assert '<svg class="chart"' in page.text


def test_the_data_check_links_to_what_needs_mending(client_as, demo_item, scored, users):
    twin = demo_item.responses.create(text=scored(3)[0].text.upper())
    blank = demo_item.responses.create(text="")
    give_score(responses=[twin, blank], score=1, source="import", actor=users["admin"])
    demo_item.max_score = 2
    html = client_as("teacher").get(reverse("data_check", args=[demo_item.pk])).text
    assert "1 text was given different scores" in html
    assert "1 blank, but given credit" in html
    assert reverse("response", args=[twin.pk]) in html
    demo_item.save()
    assert (
        "with a score outside 0-2"
        in client_as("teacher").get(reverse("data_check", args=[demo_item.pk])).text
    )
