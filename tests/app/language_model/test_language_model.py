import json

import pytest
from django.urls import reverse

from authoring.models import AuditEntry, Blob, Job, MachineScore, Response, Run, User
from authoring.models.language_model import LanguageModel, StoredAnswer
from authoring.services.deletion import delete_student
from authoring.services.identity import describe
from authoring.services.language_model import endpoints
from authoring.services.publishing import publish
from authoring.services.rosters import enrol
from authoring.services.scorings import start_scoring
from authoring.services.training import start_training
from authoring.views import language_model as views
from scoring.meaning import Endpoint
from tests.app.forms import form_of
from tests.deployment.classroom import add_responses
from tests.endpoints import completion, saying
from tests.quizzes import hand_in, make_class, make_quiz

KEY = "sk-not-a-real-key"
HTMX = {"HX-Request": "true"}
TEXTS = [
    "Zq Xw here, 40417788. The water gets warm and ends up in the sky, as Vk Jq said.",
    "The puddle water turns into something we cannot see when the day warms up.",
    "The puddle water turns into something we cannot see when the day warms up.",
]


@pytest.fixture
def site_admin(users, client_as):
    users["site"] = User.objects.create_superuser("site")
    return client_as("site")


def save_site(client, **typed):
    return form_of(client.get(reverse("site_language_model")), "url")(**typed)


def agree(client, project, **typed):
    return form_of(client.get(reverse("language_model", args=[project.pk])), "shown")(agreed="on", **typed)


@pytest.fixture
def endpoint(fake, site_admin, project, client_as, monkeypatch):
    """Set up and agreed to. Every score is in doubt, however the local judge is tuned."""
    from scoring import training
    from scoring.meaning.language_model import rung
    from scoring.training import consulting, trial

    monkeypatch.setattr(rung, "_SURE", 1)
    for module in (training, trial):
        monkeypatch.setattr(module, "ASK_BELOW", 1)
    for kind in (consulting.Doubts, training.ConsultedModel):
        monkeypatch.setattr(kind.__init__, "__defaults__", (1,))
    save_site(site_admin, url=fake.url, name="small", key=KEY)
    agree(client_as("admin"), project)
    return fake


@pytest.fixture
def quiz(item, users):
    school_class = make_class(item.project, users["teacher"], size=0)
    people = [describe({"school_id": "40417788"}, name="Zq Xw"), describe({"school_id": "2"}, name="Vk Jq")]
    students = enrol(school_class=school_class, people=[*people, describe({"school_id": "3"})], actor=None)
    assignment = make_quiz(school_class, [item])
    for student, text in zip(students, TEXTS, strict=True):
        hand_in(assignment, student, [text])
    return assignment


@pytest.fixture
def score_all(item, quiz, users, run_jobs):
    def score():
        start_training(items=[item], actor=None)
        run_jobs()
        publish(run=Run.objects.get(), actor=users["admin"], reason="A test.")
        start_scoring(item=item, actor=users["admin"])
        run_jobs()

    return score


@pytest.fixture
def ask(item, client_as, run_jobs):
    def press(calls=2):
        reply = client_as("teacher").post(reverse("scoring_ask", args=[item.pk]), {"calls": calls})
        run_jobs()
        return reply

    return press


def scoring_page(client_as, item):
    return client_as("teacher").get(reverse("scoring", args=[item.pk])).text


def scores():
    return list(Response.objects.order_by("pk").values_list("machine_score", flat=True))


def test_it_is_off_until_the_project_agrees_to_that_very_endpoint(
    fake,
    settings,
    site_admin,
    project,
    item,
    score_all,
    ask,
    client_as,
):
    settings.JUDGE = Endpoint(fake.url, "small", KEY)
    score_all()
    assert "Ask the language model" not in scoring_page(client_as, item)
    assert ask().status_code == 400
    page = client_as("admin").get(reverse("language_model", args=[project.pk]))
    assert fake.url in page.text
    agree(client_as("admin"), project)
    assert endpoints.project_endpoint(project.pk).key == KEY
    save_site(site_admin, url=f"{fake.url}/other", name="small")
    assert endpoints.project_endpoint(project.pk) is None
    assert endpoints.endpoint_of(endpoints.site_settings()).key == ""
    assert form_of(page, "shown")(agreed="on").status_code == 400
    assert not fake.calls


def test_the_count_comes_first_and_no_name_id_or_key_goes_astray(
    endpoint, score_all, ask, item, project, client_as, site_admin, caplog
):
    score_all()
    assert "At most 2 calls" in scoring_page(client_as, item)
    assert ask(calls=1).status_code == 400
    assert not endpoint.calls
    ask()
    ask()
    assert (len(endpoint.calls), scores()) == (2, [2, 2, 2])
    assert not any(word in json.dumps(endpoint.calls) for word in ("Zq", "Xw", "40417788", "Vk", "Jq"))
    assert endpoint.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert "in doubt" not in scoring_page(client_as, item)
    pages = [
        site_admin.get(reverse("site_language_model")).text,
        save_site(site_admin, url="no address", key=KEY).text,
        client_as("admin").get(reverse("language_model", args=[project.pk])).text,
    ]
    rows = [list(kind.objects.values()) for kind in (LanguageModel, AuditEntry, Job, Run, Blob)]
    assert KEY not in f"{pages} {rows} {caplog.text}"


def test_a_score_keeps_its_evidence_once_it_is_off_and_a_student_is_deleted(
    endpoint, score_all, ask, project, client_as
):
    score_all()
    ask()
    client_as("admin").post(reverse("language_model", args=[project.pk]), {"off": "on"})
    _, deleted, twin = Response.objects.order_by("pk")
    delete_student(student=deleted.student, actor=None)
    assert not StoredAnswer.objects.filter(response=deleted.pk).exists()
    url, first = reverse("response", args=[twin.pk]), twin.machine_scores.order_by("pk").first()
    page = client_as("admin").get(url)
    assert page.context["explanation"].machine.score == twin.machine_score == 2
    assert "Decided by the language model" in page.text
    assert "no answer from small" in client_as("admin").get(url, {"score": first.pk}).text


def test_a_failing_endpoint_costs_no_score_and_asking_again_takes_up_the_rest(
    endpoint, score_all, ask, item, client_as
):
    score_all()
    before, endpoint.reply = scores(), lambda asked: (401, {}, [])
    ask()
    assert scores() == before
    assert {row.consulted["outcome"] for row in MachineScore.objects.all()} == {"unanswered"}
    assert "did not accept the key" in scoring_page(client_as, item)
    endpoint.reply = saying("stated")
    ask()
    assert scores() == [2, 2, 2]


@pytest.mark.parametrize("whose", ["site", "project"])
def test_no_call_goes_past_a_budget(endpoint, score_all, ask, item, client_as, site_admin, whose):
    if whose == "site":
        save_site(site_admin, monthly_calls=1)
    else:
        agree(client_as("admin"), item.project, monthly_calls=1)
    score_all()
    ask()
    ask()
    assert len(endpoint.calls) == 1
    assert "budget is spent" in scoring_page(client_as, item)


def test_a_teacher_asks_while_grading(endpoint, quiz, client_as, run_jobs):
    teacher, question = client_as("teacher"), quiz.questions.get()
    url = reverse("question_grade_ask", args=[question.pk])
    assert "2 responses are in doubt" in teacher.get(url).text
    assert "small will be asked" in teacher.post(url, {"calls": 2}).text
    run_jobs()
    assert "has answered" in teacher.get(url, {"waiting": 1}).text
    turn = teacher.get(reverse("question_grade", args=[question.pk]), headers=HTMX)
    assert turn.context["group"].score == 2
    assert "settled the key ideas in doubt" in turn.text
    assert len(endpoint.calls) == 2
    assert not any(word in json.dumps(endpoint.calls) for word in ("Zq", "Xw", "40417788", "Vk", "Jq"))


def test_answers_that_come_while_the_line_is_drawn_are_not_asked_for_again(
    endpoint, quiz, client_as, run_jobs, monkeypatch
):
    teacher, url = client_as("teacher"), reverse("question_grade_ask", args=[quiz.questions.get().pk])
    teacher.post(url, {"calls": 2})
    find = views.last_asking
    monkeypatch.setattr(views, "last_asking", lambda *asked: (run_jobs(), find(*asked))[1])
    assert "has answered" in teacher.get(url, {"waiting": 1}).text


def test_the_report_shows_agreement_with_and_without_it(endpoint, item, client_as, run_jobs):
    add_responses(item, scored=16)
    developer, [run] = client_as("developer"), start_training(items=[item], actor=None, recipe="patterns")
    run_jobs()
    count = Run.objects.get().report["language_model"]["unanswered"]
    assert f"At most {count} calls" in developer.get(reverse("report", args=[run.pk])).text
    assert not endpoint.calls
    developer.post(reverse("run_ask", args=[run.pk]), {"calls": count})
    run_jobs()
    page = developer.get(reverse("report", args=[Run.objects.last().pk])).text
    assert len(endpoint.calls) == count
    assert "With and without the language model" in page
    assert "It gets no weight" in page


def test_drafts_count_for_nothing_until_they_are_accepted(endpoint, item, quiz, client_as, run_jobs):
    endpoint.reply = lambda asked: completion(
        {
            "ideas": ["The vapour is <b>invisible</b>", "The sun heats the water."],
            "misconceptions": ["The water stops existing"],
            "alternatives": [{"word": "heat", "alternative": "bake"}, {"word": "none", "alternative": "x"}],
        }
    )
    developer = client_as("developer")
    developer.post(reverse("drafts_ask", args=[item.pk]))
    run_jobs()
    assert "puddle water" not in json.dumps(endpoint.calls)
    _, misconception, alternative = item.drafted_suggestions.order_by("pk")
    assert (alternative.word, alternative.text, item.edits.count()) == ("heat", "bake", 0)
    developer.post(reverse("draft_reject", args=[item.pk]), {"draft": misconception.pk})
    edit = reverse("scheme_edit", args=[item.pk], query={"do": "alternative"})
    developer.post(edit, {"word": "heat", "text": "bake", "decision": "accept"})
    page = developer.get(reverse("scheme_queue", args=[item.pk]), follow=True).text
    assert page.count("by small") == 1
    assert "&lt;b&gt;invisible" in page
