from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from authoring.models import AuditEntry, Edit, Item, Membership, Response, User
from authoring.models.practice import PracticeAttempt, PracticeLink
from authoring.services import coaching, practice, student_models
from authoring.services.classes import create_class
from authoring.services.deletion import delete_class
from authoring.services.publishing import publish
from authoring.services.training import start_training
from authoring.services.values import item_value
from scoring.items import MAX_RESPONSE_CHARACTERS
from scoring.patterns.edits import AddIdea, ChangeIdea, DecideAlternative, edit_to_data
from scoring.patterns.suggest import suggest

SOURCE = "The fox caught the rabbit near the river."
FULL = "The sun heats the water, and the water evaporates into the air."


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("RUBRICATE_ENCODER", "off")


@pytest.fixture
def link(item, users):
    return practice.open_practice(item=item, actor=users["teacher"]).get_absolute_url()


@pytest.fixture
def paraphrase(project):
    return Item.objects.create(
        project=project, name="fox", kind="paraphrase", stimulus=SOURCE, min_score=1, max_score=6
    )


def edit(item, *edits):
    for each in edits:
        Edit.objects.create(item=item, data=edit_to_data(each))


def give_feedback(item, feedback):
    idea = suggest(item_value(item), ()).ideas[-1]
    edit(item, ChangeIdea(idea=idea.id, base=idea, feedback=feedback))


def attempt(link, text, student=None, **fields):
    return (student or Client()).post(link, {"text": text, **fields})


def test_a_link_is_off_by_default_unguessable_and_revocable(client_as, item):
    teacher, page = client_as("teacher"), f"/items/{item.pk}/practice/"
    assert "Practice is off" in teacher.get(page).text
    teacher.post(f"{page}open/")
    teacher.post(f"{page}open/")
    first = PracticeLink.objects.get()
    assert len(first.token) >= 32
    assert first.token in teacher.get(page).text
    assert attempt(first.get_absolute_url(), FULL).status_code == 200

    teacher.post(f"{page}revoke/")
    teacher.post(f"{page}open/")
    assert Client().get(first.get_absolute_url()).status_code == 404
    assert attempt(first.get_absolute_url(), FULL).status_code == 404
    assert PracticeAttempt.objects.count() == 1
    assert AuditEntry.objects.filter(action__contains="practice link").count() == 3


@pytest.mark.parametrize(
    ("who", "status"), [("reviewer", 403), ("developer", 403), ("outsider", 404), (None, 302)]
)
def test_only_a_teacher_opens_practice_or_sees_attempts(client_as, item, link, who, status):
    attempt(link, FULL)
    client, page = client_as(who), f"/items/{item.pk}/practice/"
    replies = [
        client.get(page),
        *(client.post(f"{page}{action}/") for action in ("open", "revoke", "delete")),
    ]
    assert [reply.status_code for reply in replies] == [status] * 4
    assert PracticeLink.objects.count() == PracticeAttempt.objects.count() == 1


def test_a_class_has_its_own_link_and_only_its_teachers_read_the_attempts(client_as, project, users, item):
    users["colleague"] = User.objects.create(username="colleague")
    Membership.objects.create(project=project, user=users["colleague"], role="teacher")
    page, classes = f"/items/{item.pk}/practice/", {}
    texts = {"teacher": "My stepfather hits me most nights.", "colleague": "It sinks into the gravel."}
    for who, text in texts.items():
        classes[who] = create_class(project=project, name=f"The {who}'s", actor=users[who])
        client_as(who).post(f"{page}open/")
        attempt(classes[who].practice_links.get().get_absolute_url(), text)
    colleague, hers = client_as("colleague"), f"?class={classes['teacher'].pk}"
    seen = colleague.get(page).text + colleague.get("/concerns/").text
    assert "gravel" in seen
    assert "stepfather" not in seen
    assert classes["teacher"].practice_links.get().token not in seen
    assert colleague.get(page + hers).status_code == 404
    for action in ("open", "revoke", "delete"):
        assert colleague.post(f"{page}{action}/{hers}").status_code == 404
    for who in ("teacher", "admin"):
        assert "stepfather" in client_as(who).get(page + hers).text
        assert "stepfather" in client_as(who).get("/concerns/").text

    colleague.post(f"{page}delete/")
    colleague.post(f"{page}revoke/")
    assert (
        PracticeAttempt.objects.get().school_class
        == PracticeLink.objects.get().school_class
        == classes["teacher"]
    )
    delete_class(school_class=classes["teacher"], actor=users["teacher"])
    assert PracticeAttempt.objects.count() == PracticeLink.objects.count() == 0


@pytest.mark.parametrize("steps", [("revoke", "delete"), ("delete", "revoke")])
def test_ending_practice_of_no_class_leads_to_her_own_class(client_as, project, users, item, link, steps):
    create_class(project=project, name="Period 4", actor=users["teacher"])
    attempt(link, FULL)
    for step in steps:
        page = client_as("teacher").post(f"/items/{item.pk}/practice/{step}/?class=none", follow=True)
        assert page.status_code == 200
    assert "Practice is off for Period 4" in page.text


def test_a_student_gets_the_teachers_feedback_and_never_the_rubric_or_anothers_text(item, link):
    give_feedback(item, "Where does it go?")
    edit(
        item,
        AddIdea(idea="m", text="soaks away", misconception=True),
        ChangeIdea(idea="m", feedback="It is on stone."),
    )
    attempt(link, "The sun heats the water like a zeppelin.", name="student-1")
    student = Client()
    pages = [student.get(link).text, attempt(link, "The sun heats the water. It soaks away.", student).text]
    assert item.prompt in pages[0]
    assert pages[1].index("It is on stone.") < pages[1].index("Where does it go?")
    for secret in ("evaporates", "zeppelin", "student-1", "scores", item.project.name):
        assert secret not in "".join(pages)
    again = attempt(link, FULL, student).text
    assert "That looks complete" in again
    assert "Your try 2" in again
    assert "Where does it go?" not in again


def test_a_published_model_gives_a_score_with_todays_feedback(item, link, users, run_jobs):
    (run,) = start_training(items=[item], actor=None, recipe="patterns")
    run_jobs()
    run.refresh_from_db()
    publish(run=run, actor=users["admin"], reason="For practice.")
    give_feedback(item, "Written after publishing.")
    assert "usually scores 2 out of 2" in attempt(link, FULL).text
    assert "Written after publishing." in attempt(link, "The sun heats the water.").text
    Item.objects.filter(pk=item.pk).update(prompt="Another question altogether?")
    assert "usually scores" not in attempt(link, FULL).text
    assert not Response.objects.exists()


def test_a_paraphrase_gets_its_verdict_and_counts_accepted_alternatives_at_once(paraphrase, users):
    link = practice.open_practice(item=paraphrase, actor=users["teacher"]).get_absolute_url()
    assert '<mark class="note" title="Copied">The fox caught' in attempt(link, SOURCE).text
    invented = "By a blorp, a zorbex was caught by a quillon."
    assert "A good paraphrase" not in attempt(link, invented).text
    edit(
        paraphrase,
        *(
            DecideAlternative(word=w, alternative=a, decision="accept")
            for w, a in [("rabbit", "zorbex"), ("fox", "quillon"), ("river", "blorp")]
        ),
    )
    assert "A good paraphrase" in attempt(link, invented).text


def test_the_teacher_sees_attempts_as_text_and_can_delete_one_students(client_as, item, link):
    assert "<script>alert" not in attempt(link, "<script>alert(1)</script> sun", name="<b>student-1").text
    attempt(link, FULL, name="student-2")
    teacher, page = client_as("teacher"), f"/items/{item.pk}/practice/"
    shown = teacher.get(page).text
    assert "&lt;script&gt;alert(1)" in shown
    assert "&lt;b&gt;student-1" in shown
    teacher.post(f"{page}delete/", {"visitor": PracticeAttempt.objects.get(name="student-2").visitor})
    assert [each.name for each in PracticeAttempt.objects.all()] == ["<b>student-1"]
    teacher.post(f"{page}delete/")
    assert not PracticeAttempt.objects.exists()


@pytest.mark.parametrize("text", ["", "  ", "a\0b", "x" * 10_001])
def test_an_answer_that_cannot_be_taken_is_refused_and_not_stored(link, text):
    assert attempt(link, text).status_code == 400
    assert not PracticeAttempt.objects.exists()


def earlier_attempts(item, count, visitor="elsewhere", seconds_ago=0):
    when = timezone.now() - timedelta(seconds=seconds_ago)
    PracticeAttempt.objects.bulk_create(
        PracticeAttempt(item=item, visitor=visitor, number=1, created_at=when) for _ in range(count)
    )


def test_one_eager_student_is_slowed_while_the_class_at_that_address_goes_on(item, link):
    eager = Client()
    attempt(link, FULL, eager)
    earlier_attempts(item, practice.VISITOR_A_MINUTE, PracticeAttempt.objects.get().visitor, seconds_ago=-600)
    refused = attempt(link, FULL, eager)
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert FULL in refused.text
    assert {attempt(link, FULL).status_code for _ in range(35)} == {200}
    PracticeAttempt.objects.update(created_at=timezone.now() - timedelta(seconds=61))
    assert attempt(link, FULL, eager).status_code == 200


@pytest.mark.parametrize(("limit", "seconds_ago"), [("LINK_A_MINUTE", -600), ("LINK_A_DAY", 3600)])
def test_a_link_has_limits_that_fresh_browsers_do_not_escape(item, link, monkeypatch, limit, seconds_ago):
    monkeypatch.setattr(practice, limit, 50)
    earlier_attempts(item, 49, seconds_ago=seconds_ago)
    assert [attempt(link, FULL).status_code for _ in range(2)] == [200, 429]


def test_while_the_model_loads_the_page_waits_and_keeps_the_answer(item, link, monkeypatch):
    monkeypatch.setattr(coaching, "PATIENCE_SECONDS", 0)
    give_feedback(item, "An edit that no model has seen.")
    with student_models._turns[item.kind]:
        waiting = attempt(link, FULL)
    assert waiting.status_code == 202
    assert FULL in waiting.text
    assert not PracticeAttempt.objects.exists()


def test_the_teacher_is_told_when_checks_are_weaker(client_as, paraphrase, users):
    attempt(practice.open_practice(item=paraphrase, actor=users["teacher"]).get_absolute_url(), SOURCE)
    assert (
        "without the pretrained models" in client_as("teacher").get(f"/items/{paraphrase.pk}/practice/").text
    )


def test_an_item_with_nothing_to_check_against_passes_no_judgement(item, link):
    Item.objects.filter(pk=item.pk).update(rubric="")
    assert "Sent to your teacher" in attempt(link, FULL).text


def test_a_line_break_counts_as_one_character(item, link):
    typed = ("It dries.\n" * MAX_RESPONSE_CHARACTERS)[: MAX_RESPONSE_CHARACTERS - 1] + "!"
    for text in (typed, typed + "!"):
        Client().post(link, {"text": text.replace("\n", "\r\n")})
    assert PracticeAttempt.objects.get().text == typed
