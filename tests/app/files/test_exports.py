import csv
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from authoring.cli import main
from authoring.models import Item, MachineScore, Project, Response, Run
from authoring.services.deletion import delete_item
from authoring.services.loaded import model_of
from authoring.services.scores import add_machine_scores, give_score
from benchmarks.harness.uploads import import_file
from scoring.formats.delimited import protect
from scoring.formats.markup import plain_text
from tests.scoring.formats import samples
from tests.scoring.formats.test_properties import any_text
from tests.scoring.formats.test_tables import workbook

RESULTS = [
    "final_score",
    "score_source",
    "machine_score",
    "confidence",
    "flags",
    "ideas",
    "feedback",
    "contradicted",
]
SCHEME = {
    "ideas": [
        {"id": "heat", "text": "The sun heats it", "graph": {}, "feedback": "Say what heats it."},
        {"id": "gone", "text": "It evaporates", "graph": {}, "feedback": "Name the change."},
    ]
}


def machine_scores(item, **scores):
    run = Run.objects.create(item=item, scheme=SCHEME)
    add_machine_scores([
        MachineScore(
            response=item.responses.get(key=key), run=run, score=score, raw_score=score, confidence=0.75,
            ideas=["heat"], flags=[{"kind": "repeated"}],
        )
        for key, score in scores.items()
    ])  # fmt: skip


def everything(project):
    return list(project.items.values_list("pk", flat=True))


def test_her_own_file_comes_back_with_every_row_in_order(bring, item, download, users):
    data = b"id,response,score,note\nc,<p>Hot.</p>,,x\nb,=1+1,9,y\na,Hot sun.,,z\nd,Hm.,,\ne,Dry.,2,\n"
    batch = bring(data, item=item, skip_problems="on")
    machine_scores(item, c=1, a=1)
    give_score(
        responses=[item.responses.get(key="a")],
        score=0,
        source="grading",
        actor=users["teacher"],
        comment="No.",
    )
    found = ["0.75", "repeated", "The sun heats it"]
    assert download(table="own", **{"import": batch.pk}) == [
        ["id", "response", "score", "note", *RESULTS],
        ["c", "<p>Hot.</p>", "", "x", "1", "model", "1", *found, "Name the change.", ""],
        ["b", "'=1+1", "9", "y", *[""] * 8],
        ["a", "Hot sun.", "", "z", "0", "person", "1", *found, "No.", ""],
        ["d", "Hm.", "", "", *[""] * 8],
        ["e", "Dry.", "2", "", "2", "person", *[""] * 6],
    ]


def test_a_wide_file_gets_results_for_each_item_and_loses_a_deleted_ones_text(bring, download, users):
    batch = bring(samples.WIDE)
    delete_item(item=Item.objects.get(name="Q2"), actor=users["admin"])
    header, first, _ = download(table="own", **{"import": batch.pk})
    row = dict(zip(header, first, strict=True))
    assert [row[name] for name in ("Student ID", "Q1 final_score", "Q2", "Q2 final_score")] == [
        "007",
        "2",
        "",
        "",
    ]


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(texts=st.lists(any_text.filter(lambda text: not text.startswith(("'", '="'))), min_size=1, max_size=3))
def test_any_text_survives_import_and_export(project, download, texts):
    with transaction.atomic():
        data = samples.as_csv([["id", "response"], *enumerate(texts)])
        batch = import_file(project=project, data=data, name="any.csv", actor=None)
        assert [response.text for response in batch.responses.order_by("pk")] == list(map(plain_text, texts))
        assert [row[1] for row in download(table="own", **{"import": batch.pk})[1:]] == list(
            map(protect, texts)
        )
        transaction.set_rollback(True)


def test_totals_take_the_best_attempt_and_stay_blank_until_all_is_scored(bring, project, download, users):
    bring(samples.CANVAS)
    give_score(
        responses=[Response.objects.get(text="It dissolves.")],
        score=1,
        source="grading",
        actor=users["teacher"],
    )
    assert download(table="totals", item=everything(project))[1:] == [
        ["501", "S 1", "2", "1", "3", "4", "0"],
        ["502", "S 2", "0", "", "", "4", "1"],
    ]
    assert download(table="canvas", item=everything(project), title="Water") == [
        ["Student", "ID", "Section", "Water"],
        ["    Points Possible", "", "", "4"],
        ["S 1", "501", "8A", "3"],
    ]


def test_a_students_total_is_of_one_sitting_where_questions_were_drawn_at_random(
    bring, project, download, users
):
    bring(samples.MOODLE_RESPONSES, samples.MOODLE_GRADES)
    for response in Response.objects.filter(human_score=None):
        give_score(responses=[response], score=1, source="grading", actor=users["teacher"])
    assert download(table="totals", item=everything(project))[1][-3:] == ["3.5", "4", "0"]


def test_moodle_gets_addresses_grades_and_feedback(bring, item, download):
    bring(b"email,response\ns1@example.org,Hot.\n", item=item)
    machine_scores(item, **{"s1@example.org": 1})
    assert download(table="moodle", item=item.pk) == [
        ["Email address", "puddle", "Feedback"],
        ["s1@example.org", "1", "Name the change."],
    ]


@pytest.mark.parametrize(
    ("data", "table", "message"),
    [
        (b"response\nHot.\n", "totals", "do not say whose they are"),
        (b"name,response,score\nS 1,Hot.,1\n", "moodle", "only a name"),
        (b"email,response\ns1@example.org,Hot.\n", "canvas", "no grade to send"),
    ],
)
def test_a_gradebook_that_would_not_match_is_refused(bring, item, client_as, data, table, message):
    bring(data, item=item)
    url = reverse("download", args=[item.project_id])
    assert message in client_as("teacher").get(url, {"table": table, "item": item.pk}, follow=True).text


def test_another_projects_items_and_imports_are_not_exported(bring, item, client_as):
    batch = bring(b"response\nHot.\n", item=item)
    url = reverse("download", args=[Project.objects.get(name="Another school").pk])
    for asked in ({"table": "own", "import": batch.pk}, {"table": "responses", "item": item.pk}):
        assert client_as("outsider").get(url, asked).status_code == 302


def test_exported_items_and_responses_import_as_they_were(bring, project, download):
    bring(samples.WIDE)
    for table in ("items", "responses"):
        outcome = bring(samples.as_csv(download(table=table, item=everything(project)))).outcome
        assert (outcome["added"], outcome["updated"]) == (0, 0)
        assert outcome["unchanged"]


def test_the_exported_regexes_say_what_they_run_on_and_match_it(item, client_as):
    text = b"".join(client_as("teacher").get(reverse("export_regexes", args=[item.pk]))).decode()
    first = next(
        line for line in text.partition("## Key idea: The sun heats")[2].split("\n")[1:] if line[0] != "#"
    )
    assert "NORMAL FORM" in text
    assert re.search(first, "the sun heats the water")
    assert not re.search(first, "the wind blows")


def test_a_model_file_scores_the_same_in_the_command_and_in_another_project(published, client_as, tmp_path):
    texts = ["Water vapour in the air cools on the can and condenses.", "It leaks."]
    expected = model_of(published).score(published.item_key, texts)
    data = b"".join(client_as("teacher").get(reverse("export_model", args=[published.pk])))
    (tmp_path / "one.model").write_bytes(data)
    (tmp_path / "in.csv").write_bytes(samples.as_csv([["response"], *zip(texts)]))
    main(["score", str(tmp_path / "one.model"), str(tmp_path / "in.csv"), "--out", str(tmp_path / "out.csv")])
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [float(row["machine_score"]) for row in rows] == [each.score for each in expected]

    elsewhere = Project.objects.get(name="Another school")
    for _ in range(2):
        upload = {"file": SimpleUploadedFile("one.model", data)}
        page = client_as("outsider").post(reverse("item_new", args=[elsewhere.pk]), upload, follow=True)
    run = Run.objects.get(item__project=elsewhere)
    assert "loaded from a file" in page.text
    assert (run.item.published_run, model_of(run).score(run.item_key, texts)) == (None, expected)


def test_full_marks_get_no_feedback_on_an_idea_that_was_not_needed(bring, item, download):
    bring(b"id,response\na,Hot.\nb,Hot sun.\n", item=item)
    machine_scores(item, a=1, b=2)
    assert [row[-2] for row in download(table="responses", item=item.pk)[1:]] == ["Name the change.", ""]


def test_a_comment_does_not_go_with_a_score_that_replaced_its_own(bring, item, download, users):
    bring(b"id,response\na,Hot.\nb,Dry.\n", item=item)
    first, second = item.responses.order_by("pk")
    give_score(responses=[first, second], score=0, source="grading", actor=users["teacher"], comment="No.")
    for response, score in ((first, 2), (second, 0)):
        give_score(responses=[response], score=score, source="review", actor=users["reviewer"])
    assert [row[-2] for row in download(table="responses", item=item.pk)[1:]] == ["", "No."]


def test_a_schools_id_is_not_given_to_canvas_as_its_own_number(bring, item, download):
    bring(
        b"student id,name,response,score\n1043,S 1,Hot.,1\ns2@example.org,S 2,Dry.,2\n,S 3,Wet.,0\n",
        item=item,
    )
    assert download(table="canvas", item=item.pk) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "puddle"],
        ["    Points Possible", "", "", "", "", "2"],
        ["S 1", "", "1043", "1043", "", "1"],
        ["S 2", "", "", "s2@example.org", "", "2"],
        ["S 3", "", "", "", "", "0"],
    ]


@pytest.mark.parametrize("heading", ["Email address", "Username", "ID number"])
def test_moodle_gets_each_id_under_its_own_heading_and_no_row_that_erases_a_grade(
    bring, item, download, heading
):
    one = "s1@example.org" if heading == "Email address" else "s1"
    bring(f"{heading},response,score\n{one},Hot.,2\nx{one},Dry.,\n".encode(), item=item)
    assert download(table="moodle", item=item.pk) == [[heading, "puddle", "Feedback"], [one, "2", ""]]


def test_part_of_a_quiz_is_not_headed_like_the_whole(bring, project, download):
    bring(samples.CANVAS, zeros="on")
    first, second = everything(project)
    headings = [
        download(table="canvas", item=items, title="Quiz (2)")[0][-1] for items in (first, [first, second])
    ]
    assert headings == ["Quiz (2) (Rubricate questions only)", "Quiz [2]"]


def test_attempts_in_the_same_row_of_two_sheets_stay_two_attempts(bring, project, download):
    header = ["student", "Q1", "Q1 score", "Q2", "Q2 score"]
    bring(workbook({"May": [header, ["s1", "a", 2, "b", 1]], "June": [header, ["s1", "c", 0, "d", 2]]}))
    assert download(table="totals", item=everything(project))[1][2:5] == ["2", "1", "3"]
