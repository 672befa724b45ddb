"""The judge's findings on the pages, in exports and in review, with the real pretrained models."""

import re
from html import unescape

import pytest
from django.urls import reverse

from authoring.models import Item, MachineScore, Response, Run
from authoring.services import coaching
from authoring.services.edits import last_entry
from authoring.services.exports.results import Results
from authoring.services.feedback import lost_marks
from authoring.services.referrals import refer_within_budget, waiting
from authoring.services.scores import add_machine_scores
from authoring.services.training import start_training
from authoring.services.workbenches import workbench_of
from scoring.grading import JudgedIdea
from scoring.pretrained.inference import InferenceUnavailable

COMPLETE = "That looks complete"
OPPOSITE = "Oil is more dense than water."


@pytest.fixture
def oil(project):
    return Item.objects.create(
        project=project,
        name="oil",
        prompt="Why does oil form a layer on top of water?",
        rubric="Key ideas:\n- Oil is less dense than water.\n- The two liquids do not mix.",
        max_score=2,
    )


@pytest.fixture
def run(oil, users, run_jobs):
    start_training(items=[oil], actor=users["admin"])
    run_jobs()
    return Run.objects.get()


@pytest.mark.parametrize(
    ("text", "is_complete"),
    [
        ("Oil is less dense than water, and the two liquids do not mix.", True),
        ("Water is denser than oil. The two liquids do not mix.", True),
        ("Oil is more dense than water, and the two liquids do not mix.", False),
        ("Water is less dense than oil, and the two liquids do not mix.", False),
        ("oil dense less water liquids mix not two", False),
    ],
)
def test_practice_praises_only_a_right_answer_and_never_quotes_the_rubric(oil, text, is_complete):
    told = coaching.coach(oil, text)
    assert (told.headline == COMPLETE) == is_complete
    assert bool(told.advice) != is_complete
    assert not re.search("dense|mix", " ".join(told.advice))


def test_practice_says_what_is_wrong_with_a_value_but_not_the_key(project):
    item = Item.objects.create(project=project, name="n", prompt="What is 6 x 7?", rubric="42", max_score=1)
    told = coaching.coach(item, "48")
    assert (told.headline, told.advice) == ("This looks mistaken", ["This is not the right number."])


def test_pages_say_when_the_inference_model_cannot_be_had(oil, client_as, monkeypatch):
    def unavailable(adapters):
        raise InferenceUnavailable("It is not in /secret.")

    monkeypatch.setattr("scoring.meaning.classifier.load_inference_model", unavailable)
    advice = " ".join(coaching.coach(oil, "The oil just weighs a little.").advice)
    assert "less sure" in advice
    assert "/secret" not in advice
    tried = client_as("teacher").post(reverse("scheme_try", args=[oil.pk]), {"text": "The oil is light."})
    assert "without the inference model" in tried.text


def test_a_reviewer_sees_a_contradiction_and_marks_an_idea(oil, run, client_as):
    response = Response.objects.create(item=oil, text=OPPOSITE)
    url, idea = reverse("findings", args=[response.pk, run.pk]), run.scheme["ideas"][1]["id"]
    page = client_as("reviewer").get(url).text
    for words in ("≠ Contradicted", 'data-label="≠1"', "It says the opposite.", "Decided by", 'data-key="b"'):
        assert words in page
    assert "✓ Stated" not in page
    assert "✓ Stated" in client_as("reviewer").post(url, {"idea": idea, "states": "yes"}).text
    assert "✓ Stated" not in client_as("reviewer").post(url, {"idea": idea, "states": "no"}).text
    assert client_as("outsider").get(url).status_code == 404


def test_a_doubt_goes_to_a_person_and_the_export_gives_reasons(oil, run):
    doubted, sure = (Response.objects.create(item=oil, text=OPPOSITE) for _ in range(2))
    given = {"run": run, "score": 0, "raw_score": 0, "contradicted": [run.scheme["ideas"][0]["id"]]}
    add_machine_scores([
        MachineScore(response=doubted, confidence=0.9, doubt="Unclear.", **given),
        MachineScore(response=sure, confidence=0.7, **given),
    ])  # fmt: skip
    refer_within_budget(oil, 0)
    assert [each.response for each in waiting([oil])] == [doubted]
    result = Results().of([sure.pk])[sure.pk]
    assert (result.ideas, result.contradicted.rstrip(".")) == ("", "Oil is less dense than water")
    assert result.feedback == (
        "At odds with: “Oil is less dense than water”. Not stated: “The two liquids do not mix”."
    )


@pytest.mark.parametrize(
    ("fields", "context", "told"),
    [
        ({"verdict": "absent"}, {"is_top": True}, []),
        ({"verdict": "absent"}, {}, ["Not stated: “x”."]),
        (
            {"verdict": "absent"},
            {"has_marks": True},
            ["People gave this score to responses like this one. Which key ideas earned it is not clear."],
        ),
        ({"verdict": "absent", "comment": "Say why."}, {}, ["Say why."]),
        ({"verdict": "absent", "reason": "No unit."}, {}, ["Not stated: “x”. No unit."]),
        ({"verdict": "stated", "misconception": True}, {"is_top": True}, ["A mistake: “x”."]),
        ({"verdict": "stated"}, {"criteria": ["Clear"]}, ["The score also weighs “Clear”."]),
    ],
)
def test_every_lost_mark_has_a_reason(fields, context, told):
    assert lost_marks([JudgedIdea(idea="a", label="x", **fields)], **{"is_top": False} | context) == told


def test_a_criterion_is_shown_as_learned_and_never_as_missed(oil, client_as):
    teacher, text = client_as("teacher"), "supports the claim with a detail from the text"
    url = reverse("scheme_edit", args=[oil.pk], query={"do": "add-idea", "seen": last_entry(oil)})
    teacher.post(url, {"text": text, "role": "idea"}, headers={"HX-Request": "true"})
    page = teacher.post(reverse("scheme_try", args=[oil.pk]), {"text": "It is yellow."}).text
    assert page.count("✗ Not stated") == 2
    assert re.search(f"Criterion</span> <span>{text} .*learned from people’s scores", page)


def test_the_workbench_offers_an_edit_that_settles_what_the_patterns_missed(item, client_as):
    Response.objects.create(item=item, text="The water evaporates into the sky.")
    teacher, idea = client_as("teacher"), workbench_of(item).suggested.scheme.ideas[1]
    url = reverse("scheme_offers", args=[item.pk], query={"idea": idea.id})
    page = teacher.get(url).text
    assert "Accept “sky” for “air”" in page
    form = unescape(re.search('hx-get="(.*?)"', page)[1])
    assert teacher.post(f"{form}&now=1", headers={"HX-Request": "true"}).status_code == 200
    assert "The patterns and the meaning agree" in teacher.get(url).text
