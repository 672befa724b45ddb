import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.html import strip_tags

from authoring.models import Blob, HumanScore, Import, Item, Response, Student
from authoring.models.imports import ImportRow
from authoring.models.practice import PracticeAttempt
from authoring.services.deletion import delete_student
from authoring.services.imports import responses as writing
from authoring.services.imports import running, undo
from authoring.services.scores import give_score
from authoring.services.workbenches import workbench_of
from tests.scoring.formats import samples

FIRST = (
    b"id,student,response,score,score2,gender\n001,s1,The sun heats it.,1,2,f\n002,s2,NA,,,m\n003,s3,,0,,\n"
)
CORRECTED = (
    FIRST.replace(b"heats it.,1", b"heats it.,2").replace(b"NA,,,m", b"None,,,f") + b"004,s4,Gone.,0,,\n"
)


def stored(**filters):
    rows = Response.objects.filter(**filters).order_by(Coalesce("first_version", "pk"))
    return list(rows.values_list("key", "student__key", "text", "human_score", "second_score", "groups"))


def take_back(client, batch):
    return client.post(reverse("import_take_back", args=[batch.pk]), follow=True)


def test_nothing_is_added_before_the_preview_is_confirmed(preview, item, client_as):
    batch = preview(FIRST, item=item)
    assert "Import 3 responses" in client_as("developer").get(batch.get_absolute_url()).text
    assert not stored()
    take_back(client_as("developer"), batch)
    assert not Import.objects.exists()
    assert not Blob.objects.exists()


def test_an_import_keeps_ids_blanks_raters_and_subgroups_but_not_the_file(bring, item):
    bring(FIRST, item=item, user="teacher")
    assert stored(item=item) == [
        ("001", "s1", "The sun heats it.", 1, 2, {"gender": "f"}),
        ("002", "s2", "NA", None, None, {"gender": "m"}),
        ("003", "s3", "", 0, None, {"gender": ""}),
    ]
    assert sorted(HumanScore.objects.values_list("response__key", "rater", "score")) == [
        ("001", 1, 1),
        ("001", 2, 2),
        ("003", 1, 0),
    ]
    assert not Blob.objects.exists()


@pytest.mark.parametrize(
    "files",
    [[FIRST], [b"response\nsame\nsame\nother\n"], [samples.CANVAS], [samples.GOOGLE], [samples.MICROSOFT],
     [samples.WIDE], [samples.MOODLE_RESPONSES, samples.MOODLE_GRADES]],
    ids=["long", "no ids", "canvas", "google", "microsoft", "wide", "moodle"],
)  # fmt: skip
def test_the_same_file_twice_adds_nothing_and_undoing_leaves_nothing(bring, client_as, files):
    first = bring(*files)
    before = stored(), HumanScore.objects.count(), Item.objects.count()
    again = bring(*files)
    assert len(before[0]) == first.outcome["added"] == again.outcome["unchanged"] > 1
    assert (stored(), HumanScore.objects.count(), Item.objects.count()) == before
    for batch in (first, again):
        take_back(client_as("developer"), batch)
    assert not any(table.objects.exists() for table in (Response, Item, Student, ImportRow))


def test_a_corrected_file_updates_says_what_changed_and_is_undone(bring, item, client_as):
    bring(FIRST, item=item)
    before = stored()
    second = bring(CORRECTED, item=item)
    assert [second.outcome[count] for count in ("added", "updated", "unchanged")] == [1, 2, 1]
    assert set(second.changes.exclude(field="groups").values_list("field", "before", "after")) == {
        ("score", 1, 2),
        ("text", "NA", "None"),
    }
    assert "What it changed" in second.page
    assert [row[2:4] for row in stored()[:2]] == [("The sun heats it.", 2), ("None", None)]
    take_back(client_as("developer"), second)
    assert stored() == before


def test_a_teacher_undoes_only_her_own_imports(bring, item, client_as):
    assert take_back(client_as("teacher"), bring(FIRST, item=item)).status_code == 403
    take_back(client_as("teacher"), bring(b"response\nMine.\n", item=item, user="teacher"))
    assert len(stored()) == 3


def test_an_old_file_does_not_win_back_a_score_that_was_corrected_here(bring, item, users):
    bring(FIRST, item=item)
    give_score(responses=[item.responses.get(key="001")], score=0, source="review", actor=users["reviewer"])
    assert bring(FIRST, item=item).outcome["updated"] == 0
    assert item.responses.get(key="001").human_score == 0


@pytest.mark.parametrize(
    ("other", "texts"), [(b"id,response\n1,c\n2,d\n", list("abcd")), (b"id,response\n1,c\n", list("abc"))]
)
def test_another_class_whose_ids_also_start_at_one_overwrites_nothing(bring, item, other, texts):
    bring(b"id,response\n1,a\n2,b\n", item=item)
    added = bring(other, item=item).outcome["added"]
    assert [row[2] for row in stored()] == texts
    assert bring(other, item=item).outcome["unchanged"] == added


def test_problems_stop_the_import_until_she_goes_on_without_their_rows(bring, item):
    data = b"id,response,score\n1,a,1\n2,b,5\n3,c,good\n"
    refused = bring(data, item=item)
    assert (refused.state, stored()) == ("draft", [])
    assert "The score is 5, but item &#x27;puddle&#x27; is scored 0-2" in refused.page
    assert bring(data, item=item, skip_problems="on").outcome["problem_rows"] == [3, 4]
    assert [row[0] for row in stored()] == ["1"]


def test_a_failure_halfway_leaves_nothing(bring, monkeypatch):
    monkeypatch.setattr(writing, "_keep_rows", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bring(samples.WIDE)
    assert not any(table.objects.exists() for table in (Response, Item, Student, HumanScore))


def test_of_several_items_she_chooses_whose_rows(bring, item):
    data = b"id,item,response,score\n1,4,a,1\n2,5,b,2\n3,6,c,9\n"
    assert "Choose which of the file’s questions" in bring(data, item=item).page
    batch = bring(data, item=item, name=["4", "5", "6"], whose="5")
    assert ([row[2] for row in stored(item=item)], batch.outcome["left_out"]) == (["b"], 2)


def test_she_corrects_the_columns(bring, item):
    bring(
        b"a,b,c,d,e\nx1,Hot.,1,2,west\n", item=item, role=["student", "response", "score2", "score", "groups"]
    )
    assert stored() == [("x1", "x1", "Hot.", 2, 1, {"e": "west"})]


def test_a_wide_file_creates_its_items_but_not_for_a_teacher(bring):
    assert bring(samples.WIDE, user="teacher").state == "draft"
    bring(samples.WIDE, name=["Q1", "Q2"], target=["new", "new"], **{"maximum-1": "4"})
    assert list(Item.objects.order_by("pk").values_list("name", "max_score")) == [("Q1", 2), ("Q2", 4)]


def test_a_large_import_and_its_undoing_run_in_the_background(bring, item, client_as, run_jobs, monkeypatch):
    monkeypatch.setattr(running, "AT_ONCE", 2)
    monkeypatch.setattr(undo, "AT_ONCE", 2)
    batch = bring(FIRST, item=item)
    assert ("Importing responses" in batch.page, stored()) == (True, [])
    run_jobs()
    take_back(client_as("developer"), batch)
    assert len(stored()) == 3
    run_jobs()
    assert not stored()


def test_deleting_a_student_deletes_her_original_rows(bring, item):
    bring(FIRST, item=item)
    Student.objects.get(key="s1").delete()
    assert [row.cells[0] for row in ImportRow.objects.order_by("pk")] == ["002", "003"]


def test_a_table_of_items_adds_updates_and_is_undone(bring, item, client_as):
    rubric = item.rubric
    batch = bring(b"item,rubric,max_score\nPuddle,It evaporates.,2\nice,It is less dense.,3\n")
    rows = Item.objects.order_by("pk").values_list("name", "prompt", "rubric")
    assert list(rows) == [("puddle", item.prompt, "It evaporates."), ("ice", "", "It is less dense.")]
    assert take_back(client_as("teacher"), batch).status_code == 403
    take_back(client_as("developer"), batch)
    assert list(rows.all()) == [("puddle", item.prompt, rubric)]


def test_a_table_of_items_cannot_change_a_scale_that_has_scores(bring, item):
    bring(FIRST, item=item)
    assert "has scores on its present scale" in bring(b"item,rubric,max_score\npuddle,x,5\n").page


@pytest.mark.parametrize(
    ("data", "message"),
    [({}, "one of the two"), ({"upload": SimpleUploadedFile("a.pdf", b"%PDF-1")}, "a.pdf is not a table")],
)
def test_a_bad_upload_says_why(client_as, project, data, message):
    reply = client_as("teacher").post(reverse("import_new", args=[project.pk]), data)
    assert (reply.status_code, message in reply.text) == (400, True)


def test_a_new_text_is_not_left_with_the_score_of_the_old_one(bring, item, client_as, users):
    data = b"student,response\ns1,It sinks.\ns2,It dries.\ns3,Gone.\ns4,Wet.\n"
    bring(data, item=item)
    give_score(responses=list(item.responses.all()), score=0, source="grading", actor=users["teacher"])
    again = bring(data.replace(b"It sinks", b"It evaporates").replace(b"It dries", b"it  dries"), item=item)
    assert [row[3] for row in stored()] == [None, 0, 0, 0]
    take_back(client_as("developer"), again)
    assert stored()[0][2:4] == ("It sinks.", 0)


@pytest.mark.parametrize(
    ("rows", "state"),
    [
        (b"41,Other Child,b\n", "draft"),
        (b"2,Other Child,b\n2,Third Learner,c\n", "draft"),
        (b'41,"ONE, Pupil",b\n', "done"),
        (b"41,,b\n", "done"),
    ],
)
def test_two_students_with_one_id_do_not_become_one(bring, item, rows, state):
    header = b"student id,name,response\n"
    bring(header + b"41,Pupil One,a\n", item=item)
    batch = bring(header + rows, item=item)
    assert (batch.state, "a student of another name" in batch.page) == (state, state == "draft")


def test_undoing_an_import_keeps_an_item_that_students_have_practised(bring, client_as):
    batch = bring(b"item,prompt,max_score\nice,Why?,1\nsalt,How?,1\n")
    PracticeAttempt.objects.create(item=Item.objects.get(name="ice"), number=1, text="It floats.")
    take_back(client_as("developer"), batch)
    assert [item.name for item in Item.objects.all()] == ["ice"]


def test_deleting_a_student_deletes_her_row_of_a_file_that_did_not_name_her(bring, item, users):
    bring(b"id,response\n1,Hers.\n2,Another's.\n", item=item)
    bring(b"id,student,response\n1,s1,Hers.\n", item=item)
    delete_student(student=Student.objects.get(), actor=users["admin"])
    assert [row.cells for row in ImportRow.objects.all()] == [["2", "Another's."]]


def test_the_workbench_reads_a_corrected_text(bring, item, client_as):
    def texts():
        return [response.text for response in workbench_of(item).responses]

    bring(b"id,response\n1,It sinks.\n2,It dries.\n", item=item)
    assert texts() == ["It sinks.", "It dries."]
    corrected = bring(b"id,response\n1,It rises.\n2,It dries.\n", item=item)
    assert texts() == ["It dries.", "It rises."]
    take_back(client_as("developer"), corrected)
    assert texts() == ["It sinks.", "It dries."]


def test_deleting_a_student_deletes_a_failed_imports_reason_which_quotes_cells(
    bring, item, users, run_jobs, monkeypatch
):
    bring(b"student,response\ns1,Hot.\n", item=item)
    monkeypatch.setattr(running, "AT_ONCE", 0)
    bring(b"student,response,score\ns1,1,Her own words\n", item=item)
    assert "Her own words" in run_jobs(allow_failure=True)[0].error
    delete_student(student=Student.objects.get(), actor=users["admin"])
    assert not item.project.jobs.exclude(error="").exists()


def test_a_student_known_by_her_address_may_type_her_name_otherwise(bring, item):
    header = b"email,name,attempt,response\n"
    bring(header + b"s1@example.org,Pupil One,1,a\n", item=item)
    assert bring(header + b"s1@example.org,P1,2,b\n", item=item).state == "done"


@pytest.mark.parametrize(
    ("data", "state"),
    [
        (b"name,response\nPupil,a\nOther,b\nPupil,c\n", "draft"),
        (b"first name,last name,Why?\nPupil,One,a\nPupil,One,b\n", "draft"),
        (b"Timestamp,Name,Why?\n1/5/2026 9:00,Pupil,a\n1/5/2026 9:01,Pupil,b\n", "draft"),
        (b"student id,name,response\ns1,Other,a\n,Pupil,b\n,Pupil,c\n", "draft"),
        (b"student id,name,response\ns1,Pupil,a\ns2,Pupil,b\ns2,Pupil,c\n", "done"),
        (b"name,attempt,response\nPupil,1,a\nPupil,2,b\n", "done"),
        (b"name,item,response\nPupil,ice,a\nPupil,salt,b\n", "done"),
        (b"name,response\n,a\n,b\n", "done"),
    ],
)
def test_two_students_of_one_name_and_no_id_do_not_become_one(bring, data, state):
    batch = bring(data)
    assert (batch.state, "has no student id to say" in batch.page) == (state, state == "draft")


def test_names_that_are_chosen_as_the_ids_may_have_several_attempts(bring):
    batch = bring(b"name,response\nPupil,a\nPupil,b\n", role=["student", "response"])
    assert (batch.state, Student.objects.get().responses.count()) == ("done", 2)


def test_a_preview_of_many_items_lists_them_all_only_where_she_asks(bring, preview, client_as):
    names = [f"q{number}" for number in range(60)]
    data = samples.as_csv([["item", "response"], *([name, "It melts."] for name in names)])
    bring(data)
    client, url = client_as("developer"), preview(data).get_absolute_url()
    assert client.get(url).text.count(">q7</option>") == 1
    assert client.post(url, {"name": names[:1], "target": ["choose"]}).text.count(">q7</option>") == 2


def test_items_that_are_named_by_long_sources_show_no_hash_and_stay_apart(bring, preview, client_as):
    start = "The fox, which had been hungry since the first snow fell on the hills, caught the rabbit"
    files = [
        samples.as_csv([["source", "response"], *([f"{start} {end}", "It ate."] for end in ends)])
        for ends in (["at dawn."], ["at dusk.", "at noon.", "at dawn."])
    ]
    shown = client_as("developer").get(preview(files[0]).get_absolute_url()).text
    assert not re.search(r"… #", strip_tags(shown))
    assert [bring(data).outcome["added"] for data in (*files, *files)] == [1, 2, 0, 0]
    stored = Item.objects.order_by("pk").values_list("name", "stimulus")
    assert [(name.partition("…")[2], source[-5:]) for name, source in stored] == [
        ("", "dawn."),
        (" (2)", "dusk."),
        (" (3)", "noon."),
    ]
