import re
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from authoring.models import Prediction
from authoring.models.review import Hold, Verdict
from tests.app.forms import form_of


@pytest.fixture
def cases(make_run, scored):
    """The misscored predictions of one run, in the order that the queue should have."""
    machine = {scored(3)[0]: 1, scored(0)[-1]: 1, scored(2, 3)[0]: 3}
    run = make_run(machine)
    return [run.predictions.get(response=response) for response in machine]


@pytest.fixture
def listed(client_as, demo_item):
    client = client_as("teacher")
    return lambda **query: client.get(reverse("review", args=[demo_item.pk]), query).context["rows"]


def url(prediction):
    return reverse("case", args=[prediction.pk])


def start(client, project, query=""):
    return client.post(reverse("review_start", args=[project.pk]) + query).url


def test_the_largest_gap_comes_first_and_then_where_raters_agree(cases, listed, client_as, project):
    assert listed() == cases
    assert client_as("teacher").get(reverse("project_review", args=[project.pk])).context["rows"] == cases


def test_the_queue_is_filtered_and_searched(cases, listed, model):
    low, high, doubtful = cases
    idea = model.scheme("condensation").ideas[0].id
    Prediction.objects.filter(pk=high.pk).update(ideas=[idea], flags=[{"kind": "off_topic", "reason": ""}])
    doubtful.response.text = "100% of the Zorbex"
    doubtful.response.save()
    for query, rows in [
        ({"direction": "low"}, [low]),
        ({"direction": "high"}, [high, doubtful]),
        ({"idea": f"found:{idea}"}, [high]),
        ({"idea": f"missed:{idea}"}, [low, doubtful]),
        ({"flag": "off_topic"}, [high]),
        ({"flag": "any"}, [high]),
        ({"flag": "blank"}, []),
        ({"search": "zorbex the"}, [doubtful]),
        ({"search": "%"}, [doubtful]),
        ({"search": low.response.key}, [low]),
        ({"direction": "sideways", "human": "nan"}, cases),
    ]:
        assert listed(**query) == rows, query


def test_a_run_of_another_project_is_not_shown(cases, client_as, users):
    theirs = users["outsider"].memberships.get().project
    reply = client_as("outsider").get(reverse("project_review", args=[theirs.pk]), {"run": cases[0].run_id})
    assert reply.status_code == 404


def test_a_case_shows_highlights_ideas_missed_and_similar_responses(cases, client_as, scored):
    case, client = cases[0], client_as("reviewer")
    case.response.text = "<b>The vapor condences into liquid drops."
    case.response.save()
    twin = scored(1)[0]
    twin.text = "the vapor condences into liquid drops"
    twin.save()
    evidence = client.get(reverse("findings", args=[case.response_id, case.run_id])).text
    for words in (
        '<mark class="found idea-3"',
        "✓ Stated",
        "✗ Not stated",
        "condences → condenses",
        "?idea=",
        "&lt;b&gt;",
    ):
        assert words in evidence
    similar = client.get(reverse("case_similar", args=[case.pk])).text
    assert re.findall(r"/responses/(\d+)/", similar)[0] == str(twin.pk)


def test_two_reviewers_are_not_handed_the_same_response(cases, client_as, project):
    one, other = client_as("reviewer"), client_as("developer")
    assert [start(one, project), start(other, project), start(one, project)] == [
        url(cases[n]) for n in (0, 1, 0)
    ]
    assert "Another reviewer has this response open" in other.get(url(cases[0])).text
    assert one.post(url(cases[0]), {"kind": "model_wrong"}).url == url(cases[2])


def test_a_response_that_was_left_open_is_handed_on_in_time(cases, client_as, project):
    start(client_as("reviewer"), project)
    Hold.objects.update(until=F("until") - timedelta(minutes=16))
    assert start(client_as("developer"), project) == url(cases[0])


def test_a_note_outlives_its_hold_and_the_colleague_who_took_the_case_keeps_hers(cases, client_as, project):
    one, other = client_as("reviewer"), client_as("developer")
    mine = form_of(one.get(start(one, project)), "comment")
    Hold.objects.update(until=F("until") - timedelta(minutes=16))
    hers = form_of(other.get(start(other, project)), "comment")
    mine(kind="model_wrong", comment="It misses the cause.")
    both = hers(kind="rubric_unclear", comment="Two readings fit.")
    assert Verdict.objects.get().note == "It misses the cause."
    assert (both.status_code, "It misses the cause." in both.text, "Two readings fit." in both.text) == (
        409,
        True,
        True,
    )


def test_skipping_keeps_the_order_and_the_filters(cases, client_as, project):
    client, query = client_as("reviewer"), "?direction=high"
    visited = [start(client, project, query)]
    for _ in range(2):
        visited.append(client.post(visited[-1], {"skip": ""}).url)
    assert visited == [url(cases[n]) + query for n in (1, 2, 1)]


def test_rater_wrong_gives_the_new_score_keeps_the_old_and_can_be_undone(cases, client_as, listed):
    case, client = cases[0], client_as("reviewer")
    assert "Choose the score" in client.post(url(case), {"score": "3"}, follow=True).text
    client.post(url(case), {"score": "0"})
    assert client.post(url(case), {"score": "1"}).status_code == 409
    history = case.response.human_scores.filter(rater=1).order_by("pk").values_list("score", flat=True)
    assert list(history.all()) == [3, 0]
    assert (listed(), listed(show="reviewed")) == (cases[1:], [case])

    assert client.post(reverse("verdict_undo", args=[Verdict.objects.get().pk])).url == url(case)
    assert list(history.all()) == [3, 0, 3]
    assert listed() == cases


@pytest.mark.parametrize(("role", "status"), [("teacher", 403), ("outsider", 404)])
def test_only_those_who_review_give_verdicts(cases, client_as, role, status):
    assert client_as(role).post(url(cases[0]), {"kind": "model_wrong"}).status_code == status


def test_verdicts_become_the_to_do_list(cases, client_as, project, make_run, model, listed):
    idea = model.scheme("condensation").ideas[0]
    reviewer, developer = client_as("reviewer"), client_as("developer")
    reviewer.post(url(cases[0]), {"kind": "model_wrong", "idea": idea.id, "comment": "Mist counts too"})
    reviewer.post(url(cases[1]), {"kind": "rubric_unclear"})
    reviewer.post(url(cases[2]), {"score": "3"})
    make_run({cases[1].response: 1})
    assert listed() == []

    todo = reverse("todo", args=[project.pk])
    page = developer.get(todo)
    mended, unclear = page.context["page"]
    assert (mended.idea_label, mended.gap_now, unclear.gap_now) == (idea.label, 0, 1)
    assert "Mist counts too" in page.text
    assert "corrected 1 human score" in page.text
    developer.post(reverse("verdict_done", args=[mended.pk]), {"done": ""})
    assert list(developer.get(todo).context["page"]) == [unclear]


@pytest.mark.parametrize("name", ["project_review", "project_models", "todo", "review", "runs", "scoring"])
def test_a_lists_queries_do_not_grow_with_its_rows(name, published, make_run, scored, client_as, project):
    client = client_as("admin")
    page = reverse(name, args=[published.item_id if name in ("review", "runs", "scoring") else project.pk])

    def queries(misses):
        run = make_run(dict.fromkeys(scored(1)[:misses], 3))
        for prediction in run.predictions.filter(gap__gt=0)[: misses // 2]:
            client.post(url(prediction), {"kind": "model_wrong"})
        with CaptureQueriesContext(connection) as made:
            assert client.get(page).status_code == 200
        return len(made)

    assert queries(2) == queries(8)
