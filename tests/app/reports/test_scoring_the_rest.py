import pytest
from django.urls import reverse

from authoring.jobs.claim import Claim
from authoring.jobs.running import run_job
from authoring.jobs.status import cancel
from authoring.models import Job, MachineScore, Response
from authoring.services import scorings
from authoring.services.demo import FOLDER
from authoring.services.items import update_item
from authoring.services.publishing import publish, roll_back
from authoring.services.referrals import Tally, tallies, waiting
from authoring.services.scores import give_score
from authoring.services.scorings import start_scoring
from scoring.formats.responses import read_responses


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(scorings, "CHUNK", 8)


@pytest.fixture
def score(client_as, demo_item):
    def press(percent=15, role="admin", **fields):
        return client_as(role).post(reverse("scoring", args=[demo_item.pk]), {"percent": percent, **fields})

    return press


def tally(item):
    return tallies([item])[item.pk]


def run_first_job():
    job = Job.objects.filter(state=Job.State.QUEUED).earliest("pk")
    run_job(Claim.take(job.pk, "tests"))
    return job


def test_only_a_published_model_scores(score, make_run):
    make_run()
    assert "no published model" in score().text


def test_a_classs_worth_is_scored_and_referred_in_one_job(published, score, run_jobs, monkeypatch):
    monkeypatch.setattr(scorings, "CHUNK", 1000)
    score(50)
    assert [job.kind for job in run_jobs()] == ["score"]
    assert tally(published.item) == Tally(150, 130, 10, 10, 0)


def test_every_response_is_scored_once_and_the_counts_reconcile(published, score, run_jobs, model, client_as):
    item = published.item
    assert tally(item) == Tally(150, 130, 0, 0, 20)
    score(50)
    score(50)
    assert [job.kind for job in run_jobs()] == ["score", "score", "score", "refer"]
    assert tally(item) == Tally(150, 130, 10, 10, 0)

    rows = list(MachineScore.objects.order_by("response"))
    expected = model.score("condensation", [row.response.text for row in rows])
    assert [row.response.score for row in rows] == [given.score for given in expected]
    referred = {referral.response_id for referral in waiting([item])}
    order = [(not (row.flags or row.doubt), row.confidence, row.response_id) for row in rows]
    assert {pk for *_, pk in sorted(order)[:10]} == referred
    assert "Review 15%" in client_as("teacher").get(reverse("scoring", args=[item.pk])).text


def test_a_chunk_whose_worker_was_given_up_for_dead_is_stored_once(published, score, run_jobs):
    score()
    job = Job.objects.earliest("pk")
    slow = Claim.take(job.pk, "slow")
    Job.objects.filter(pk=job.pk).update(state=Job.State.QUEUED)
    run_jobs()
    run_job(slow)
    assert Claim.take(job.pk, "again") is None
    scoring = scorings.scorings(published.item).get()
    assert (MachineScore.objects.count(), scoring.scored, scoring.chunks_left) == (20, 20, 0)


def test_a_cancelled_scoring_keeps_its_flags_and_is_taken_up_again(published, score, run_jobs):
    cheat = published.item.responses.filter(human_score=None).earliest("pk")
    Response.objects.filter(pk=cheat.pk).update(text="qwrtz xkcdf ghjkl zzxcv")
    score(0)
    cancel(run_first_job())
    assert cheat in [referral.response for referral in waiting([published.item])]
    assert tally(published.item).unscored == 12
    score(0)
    run_jobs()
    assert (tally(published.item).unscored, MachineScore.objects.count()) == (0, 20)
    assert {referral.flagged for referral in waiting([published.item])} == {True}


def test_an_empty_response_gets_the_lowest_score_without_taking_a_persons_time(published, score, run_jobs):
    empty = published.item.responses.create(text="")
    score(50)
    run_jobs()
    assert Response.objects.get(pk=empty.pk).score == 0
    assert empty not in [referral.response for referral in waiting([published.item])]


def test_a_human_score_always_wins(published, score, run_jobs, client_as, users):
    item, reviewer = published.item, client_as("reviewer")
    score(25)
    early = item.responses.filter(human_score=None).latest("pk")
    give_score(responses=[early], score=0, source="grading", actor=users["teacher"])
    run_jobs()
    assert not early.machine_scores.exists()

    url = reverse("referred", args=[item.pk])
    mine, hers = (client.get(url).context["response"] for client in (reviewer, client_as("teacher")))
    assert mine != hers
    other = (mine.machine_score + 2) % 4
    reviewer.post(url, {"response": mine.pk, "score": f"{other:g}"})
    assert reviewer.post(url, {"response": mine.pk, "score": "3"}).status_code == 409
    mine.refresh_from_db()
    assert (mine.score, mine.scored_by) == (other, "person")

    before = tally(item)
    score(25)
    run_jobs()
    assert tally(item) == before
    assert (before.by_people, before.by_model + before.waiting) == (132, 18)


def test_a_new_model_changes_no_score_until_an_admin_rescores(published, make_run, score, run_jobs, users):
    def givers():
        run_jobs()
        return list(response.machine_scores.order_by("pk").values_list("run", flat=True))

    response = published.item.responses.filter(human_score=None).first()
    score()
    run_jobs()
    newer = make_run()
    publish(run=newer, actor=users["admin"])
    score()
    assert score(role="teacher", rescore="on").status_code == 403
    assert givers() == [published.pk]
    score(rescore="on")
    assert givers() == [published.pk, newer.pk]
    roll_back(run=newer, actor=users["admin"])
    score(rescore="on")
    assert givers() == [published.pk, newer.pk, published.pk]


def test_a_score_is_reopened_with_the_model_that_gave_it(
    published, make_run, score, run_jobs, users, client_as
):
    score()
    run_jobs()
    publish(run=make_run(), actor=users["admin"])
    given = MachineScore.objects.exclude(ideas=[]).first()
    client, url = client_as("teacher"), reverse("response", args=[given.response_id])
    client.post(url, {"score": "0", "comment": "Copied"})
    page = client.get(url)
    explanation = page.context["explanation"]
    assert (page.context["shown"].run, explanation.machine.raw_score) == (published, given.raw_score)
    assert explanation.base_points + sum(p.points for p in explanation.patterns) == pytest.approx(
        given.raw_score
    )
    for words in ("How the points add up", "✓ Stated", "Copied", "Given by a person"):
        assert words in page.text


@pytest.mark.parametrize("strays", [False, True])
def test_responses_to_another_question_bring_a_warning(published, client_as, project, run_jobs, strays):
    if strays:
        texts = [r.text for r in read_responses(FOLDER / "responses.csv") if r.item == "pond"]
        Response.objects.bulk_create(Response(item=published.item, text=text) for text in texts[:40])
    client = client_as("teacher")
    client.post(reverse("score_project", args=[project.pk]))
    run_jobs()
    assert (
        "of their words are new" in client.get(reverse("scoring", args=[published.item_id])).text
    ) == strays
    assert ("unlike its training" in client.get(reverse("project_models", args=[project.pk])).text) == strays


def test_a_scoring_under_way_gives_no_score_once_the_scale_has_changed(published, users, run_jobs):
    item = published.item
    start_scoring(item=item, actor=users["admin"])
    item.max_score = 6
    update_item(item=item, actor=users["admin"])
    assert "scale" in run_jobs(allow_failure=True)[0].error
    assert not item.responses.filter(machine_score__isnull=False).exists()
