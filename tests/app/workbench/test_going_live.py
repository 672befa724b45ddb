"""Edits matter: from the workbench, through training, to the scores."""

import csv
import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from msgspec.structs import replace

from authoring.cli import main
from authoring.models import Item, Prediction, Project, Response
from authoring.services.demo import FOLDER
from authoring.services.item_files import import_item
from authoring.services.loaded import model_of
from authoring.services.publishing import publish
from authoring.services.training import start_training
from scoring.errors import InputError
from scoring.formats.item_file import ITEM_FILE_SUFFIX, item_from_bytes
from scoring.patterns import edits as e
from scoring.patterns.scheme import Edge, Pattern


@pytest.fixture
def retrain(users, run_jobs):
    def retrain(item, recipe="patterns", published=True):
        [run] = start_training(items=[item], actor=users["admin"], recipe=recipe)
        run_jobs()
        run.refresh_from_db()
        if published:
            publish(run=run, actor=users["admin"], reason="A test")
        item.refresh_from_db()
        return run

    return retrain


def exported(teacher):
    return teacher.client.get(reverse("scheme_export", args=[teacher.item.pk])).getvalue()


def test_an_accepted_invented_word_scores_as_the_original_in_the_app_and_the_command(
    editor, demo_item, retrain, tmp_path
):
    unseen = [each for each in demo_item.responses.order_by("-pk") if re.search(r"\bair\b", each.text)][:50]
    original = [response.text for response in unseen]
    demo_item.responses.filter(pk__in=[response.pk for response in unseen]).delete()
    invented = [re.sub(r"\bair\b", "zorbex", text) for text in original]
    teacher = editor(demo_item)
    teacher.decide("air", "zorbex")
    run = retrain(demo_item, "full")
    scores = [
        [each.raw_score for each in model_of(run).score(run.item_key, texts)]
        for texts in (original, invented)
    ]
    assert len(set(scores[0])) > 10
    assert scores[1] == pytest.approx(scores[0])

    edits, responses, scored = (
        tmp_path / f"item{ITEM_FILE_SUFFIX}",
        tmp_path / "new.csv",
        tmp_path / "scored.csv",
    )
    edits.write_bytes(exported(teacher))
    with responses.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("item", "response"), *(("condensation", t) for t in original + invented)]
        )
    data = [FOLDER / "items.csv", FOLDER / "responses.csv", "--item", "condensation", "--recipe", "patterns"]
    main(list(map(str, ["train", *data, "--edits", edits, "--out", tmp_path / "models"])))
    main(list(map(str, ["score", tmp_path / "models", responses, "--out", scored])))
    rows = csv.DictReader(scored.read_text(encoding="utf-8-sig").splitlines(keepends=True))
    given = [row["raw_score"] for row in rows]
    assert given[: len(original)] == given[len(original) :]


def test_before_any_model_no_page_speaks_of_retraining(editor, client_as, demo_item, retrain):
    teacher = editor(demo_item)
    teacher.decide("cool", "zorbex", "reject")
    for page in (teacher.page(), teacher.page("item")):
        assert "not yet live" not in page
        assert "Ask the admin" not in page
    report = client_as("admin").get(reverse("report", args=[retrain(demo_item).pk])).text
    assert "Open the misscored" in report
    assert "What the edits changed" not in report


def test_edits_go_live_by_way_of_the_admin(editor, client_as, demo_item, retrain, monkeypatch):
    retrain(demo_item)
    teacher, admin = editor(demo_item), client_as("admin")
    assert "points</span>" in teacher.page("scheme_patterns")
    assert "They are the same" in teacher.page("scheme_difference")
    teacher.decide("cool", "zorbex", "reject")
    lacks = teacher.scheme.ideas[2].id
    teacher.save(
        "rule", when_missing="lacks", subject=lacks, action="cap", score="1", name="Needs condensing"
    )
    for route in ("item", "scheme"):
        assert "2 edits not yet live" in teacher.page(route)
    assert "<ins>zorbex</ins>" in teacher.page("scheme_difference")

    project_page = demo_item.project.get_absolute_url()
    teacher.client.post(reverse("scheme_ask", args=[demo_item.pk]))
    assert "teacher asked for" in admin.get(project_page).text
    run = retrain(demo_item, published=False)
    assert "waiting to be published" in teacher.page()

    changes = teacher.page("scheme_changes")
    rejection, rule = changes.rsplit("Added the rule", 1)
    assert "changed no score" in rejection
    assert "do=rule&subject=words&words=zorbex&unless=cool" in rejection
    moved = re.findall(r">(\d) → (\d)<", rule)
    assert moved
    assert all(after <= "1" for before, after in moved if before > "1")
    Prediction.objects.update(score=0)
    monkeypatch.setattr("authoring.services.edit_effects.MAX_RESCORED", 0)
    assert re.search(r"It touches \d+ responses, and changed no score", teacher.page("scheme_changes"))

    publish(run=run, actor=run.created_by, reason="A test")
    assert "teacher asked for" not in admin.get(project_page).text
    assert "Every edit is live" in teacher.page()
    text = "The water comes from water vapor in the air. The cold can cools the air around it."
    tried = unescape(teacher.client.post(reverse("scheme_try", args=[demo_item.pk]), {"text": text}).text)
    assert "The published model gives 1" in tried
    assert tried.count("Needs condensing") == 2

    teacher.undo(demo_item.edits.first())
    assert "1 edit not yet live" in teacher.page()


@pytest.mark.parametrize("rubric", [None, "2 points: a full answer\n1 point: a partial answer"])
def test_an_item_moves_to_another_project_with_its_scheme_and_edits(editor, client_as, demo_item, rubric):
    demo_item.rubric = rubric or demo_item.rubric
    demo_item.save()
    teacher = editor(demo_item)
    idea = teacher.scheme.ideas[0]
    teacher.save("idea", {"idea": idea.id}, **teacher.idea_form(idea, points=2))
    own = teacher.add_idea("Dew forms on metal")
    teacher.save("order", {"idea": own, "wording": 0}, ordered="on")
    teacher.decide("dew", "morning mist")
    teacher.save("mark", {"response": demo_item.responses.first().pk}, text="dew", expresses="no", of=own)
    teacher.save("rule", when_missing="has", subject="regex", regex="leak", action="review", score="0")

    elsewhere = Project.objects.get(name="Another school")
    upload = SimpleUploadedFile(f"condensation{ITEM_FILE_SUFFIX}", exported(teacher))
    client_as("outsider").post(reverse("item_new", args=[elsewhere.pk]), {"file": upload})
    moved = editor(Item.objects.get(project=elsewhere), "outsider")

    def gist(scheme):
        ideas = {idea.id: replace(idea, origin=None) for idea in scheme.ideas}
        return ideas, scheme.marking, scheme.rules, [mark.text for mark in scheme.marks]

    assert gist(moved.scheme) == gist(teacher.scheme)
    assert "Accepted “morning mist” for “dew”" in moved.page("scheme_history")
    assert not moved.item.edits.exclude(response=None).exists()

    Response.objects.bulk_create(
        Response(item=moved.item, text=text, human_score=score)
        for text, score in [("Hailstones pelt the roof.", 2), ("No idea.", 0)] * 10
    )
    assert gist(moved.scheme) == gist(teacher.scheme)


def test_a_damaged_or_runaway_export_is_refused_whole(editor, item, users):
    teacher = editor(item)
    file = item_from_bytes(exported(teacher))
    broken = replace(file.scheme.ideas[0].graph, edges=(Edge(0, 99),))
    for edit, reason in (
        (e.SetPattern(pattern=Pattern(id="p", kind="typed", regex="(a|aa)+$")), "takes too long"),
        (e.AddIdea(idea="x", text="sun", graph=broken), "damaged"),
    ):
        with pytest.raises(InputError, match=reason):
            import_item(project=item.project, file=replace(file, edits=(edit,)), actor=users["admin"])
    assert Item.objects.count() == 1
