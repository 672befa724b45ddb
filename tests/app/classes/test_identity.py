"""Who a row is about, and what her total is, through a project's own import and export pages."""

import pytest
from django.urls import reverse

from authoring.models import Assignment, Import, Item, Response, SchoolClass, Student
from authoring.models.practice import PracticeAttempt
from authoring.services.deletion import delete_student
from authoring.services.imports.undo import undo_import
from authoring.services.scores import give_score
from benchmarks.harness.uploads import import_file
from tests.app.classes.exports import canvas, moodle_grades, moodle_responses
from tests.app.files.test_exports import everything, machine_scores


@pytest.fixture
def totals(download, project):
    """Each student's label and total."""
    return lambda: [
        (row[1] or row[0], row[-3]) for row in download(table="totals", item=everything(project))[1:]
    ]


@pytest.fixture
def send(project, users):
    """Imports with no preview, as a program does."""
    return lambda data, name="quiz.csv": import_file(
        project=project, data=data, name=name, actor=users["developer"]
    )


@pytest.mark.parametrize("header", [b"student id,name,response,score\n", b"student id,name,Q1,Q1 score\n"])
def test_a_row_number_and_one_word_of_a_name_join_nobody(bring, totals, header):
    bring(header + b"1,Pupil One,a,2\n2,Pupil Two,b,2\n")
    bring(header + b"1,Pupil Three,c,0\n2,Learner Two,d,1\n")
    assert totals() == [("Pupil One", "2"), ("Pupil Two", "2"), ("Pupil Three", "0"), ("Learner Two", "1")]


@pytest.mark.parametrize("ids", [("1", "2"), ("4071", "4072")])
@pytest.mark.parametrize("header", ["ID,Name,Response,Score", "ID,Name,Q1,Q1 score"])
def test_namesakes_with_different_ids_stay_two_when_the_file_comes_again(bring, totals, header, ids):
    data = f"{header}\n{ids[0]},Pupil One,a,2\n{ids[1]},Pupil One,b,0\n".encode()
    for _ in range(2):
        bring(data)
        assert totals() == [("Pupil One", "2"), ("Pupil One", "0")]


@pytest.mark.parametrize("header", [b"student,response,score\n", b"student,Q1,Q1 score\n"])
@pytest.mark.parametrize(("first", "second"), [("1 2 3", "1 2 3"), ("Aa Bb Cc", "Aa Dd Ee")])
def test_a_second_class_does_not_merge_into_the_first(bring, totals, header, first, second):
    files = [
        header + "".join(f"{who},{text} {who},{score}\n" for who in students.split()).encode()
        for students, text, score in ((first, "It melts", 2), (second, "It sinks", 1))
    ]
    for data in (*files, *files):
        bring(data)
    assert [total for _, total in totals()] == list("222111")


def test_an_id_with_another_name_waits_for_her_word(bring, totals):
    header = b"student id,name,Q1,Q1 score\n"
    bring(header + b"4071,Pupil One,a,1\n4072,Pupil Two,a,1\n4073,Pupil Three,a,2\n")
    later = header + b"4071,Pupil Four,b,2\n4072,Pupil Two,b,2\n4073,Pupil Three,b,2\n"
    assert bring(later).state == "draft"
    undone = bring(later, **{"student-0": Student.objects.get(key="4071").pk})
    assert totals() == [("Pupil One", "2"), ("Pupil Two", "2"), ("Pupil Three", "2")]
    undo_import(undone, undone.created_by)
    bring(later, **{"student-0": "new"})
    assert totals()[::3] == [("Pupil One", "1"), ("Pupil Four", "2")]


def test_a_name_joins_two_rows_only_once_a_person_confirms_it(bring, send, totals):
    send(b"name,Q1,Q1 score\nPupil One,a,1\n")
    send(b"name,Q1,Q1 score\nPupil One,a,1\n")
    assert totals() == [("Pupil One", "1")]
    second = b'name,Q2,Q2 score\n"ONE, Pupil",b,2\n'
    unconfirmed = send(second)
    assert len(totals()) == 2
    undo_import(unconfirmed, unconfirmed.created_by)
    bring(second)
    assert totals() == [("Pupil One", "3")]


@pytest.mark.parametrize("columns", ["response,score", "Q1,Q1 score"])
def test_an_address_in_another_case_is_one_student_whose_name_may_come_later(send, totals, columns):
    send(f"email,{columns}\nS1@Example.org,a,1\n".encode())
    assert send(f"email,name,{columns}\ns1@example.org,Pupil One,a,1\n".encode()).outcome["added"] == 0
    assert totals() == [("Pupil One", "1")]


def test_a_name_never_lands_in_a_gradebooks_id_column(send, download, project):
    send(b"student,Q1,Q1 score\nPupil One,a,1\n")
    assert download(table="canvas", item=everything(project))[2] == ["Pupil One", "", "", "", "", "1"]


def test_deleting_a_student_leaves_her_namesakes_practice(send, item, users):
    send(b"student id,name,Q1\n4071,Pupil One,a\n4072,Pupil One,b\n4073,Pupil Two,c\n")
    for name in ("Pupil One", "4071", "4072", "pupil two"):
        PracticeAttempt.objects.create(item=item, number=1, name=name)
    for key in ("4071", "4073"):
        delete_student(student=Student.objects.get(key=key), actor=users["admin"])
    assert sorted(PracticeAttempt.objects.values_list("name", flat=True)) == ["4072", "Pupil One"]


def test_a_make_up_of_one_question_keeps_her_other_marks(send, totals):
    send(canvas((1, 1, "a", 2, "b", 0.5), (2, 1, "c", 1, "d", 1)))
    send(canvas((1, 1, "e", 1.5), questions=[2], quiz=9))
    assert (totals(), Assignment.objects.count()) == ([("S 1", "3.5"), ("S 2", "2")], 1)


def test_a_file_in_two_goes_gives_the_total_of_one(bring, send, totals, project):
    data = canvas((1, 1, "a", 2, "b", 0.5), (1, 2, "c", 0.5, "d", 1.5))
    whole = send(data)
    assert totals() == [("S 1", "2.5")]
    names = list(whole.choices["targets"])
    undo_import(whole, whole.created_by)
    for name in names:
        bring(
            data,
            item=Item.objects.create(project=project, name=name[:2], max_score=2),
            name=names,
            whose=name,
        )
    assert totals() == [("S 1", "2.5")]


def test_a_renamed_moodle_file_is_the_same_quiz(send):
    send(moodle_responses(("a", "b")), "Water-responses.csv")
    again = send(moodle_responses(("a", "b"), ("c", "d")), "download (2).csv").outcome
    assert (again["added"], again["unchanged"], Item.objects.count()) == (2, 2, 2)


@pytest.mark.parametrize("alone", [True, False], ids=["Grades alone", "both"])
@pytest.mark.parametrize("graded", [True, False], ids=["graded meanwhile", "untouched"])
def test_moodles_grades_may_follow_its_responses(bring, totals, users, alone, graded):
    responses = moodle_responses(("a", "b"), ("c", "-"))
    bring(responses)
    if graded:
        give_score(
            responses=[Response.objects.get(text="b")], score=1, source="grading", actor=users["teacher"]
        )
    bring(*[responses] * (not alone), moodle_grades((4, "Requires grading"), (3, "-")))
    assert totals() == [("S No1", "6.5" if graded else ""), ("S No2", "3")]
    assert [item.max_score for item in Item.objects.order_by("pk")] == [5, 2 if graded else 5]


@pytest.mark.parametrize("header", [b"id,response\n", b"student id,Q1\n"])
def test_undoing_a_new_text_brings_back_the_old_one_with_its_scores(bring, item, users, header):
    bring(header + b"s1,It sinks.\ns2,Dry.\ns3,Gone.\n", item=item)
    machine_scores(item, s1=1)
    give_score(responses=[item.responses.get(key="s1")], score=0, source="grading", actor=users["teacher"])
    second = bring(header + b"s1,It evaporates.\ns2,Dry.\ns3,Gone.\n", item=item)
    standing = item.responses.filter(key="s1").values_list("text", "human_score", "machine_score")
    assert standing.get() == ("It evaporates.", None, None)
    give_score(responses=[item.responses.get(key="s1")], score=2, source="grading", actor=users["teacher"])
    undo_import(second, users["developer"])
    assert (standing.get(), Response.every.count()) == (("It sinks.", 0, 1), 3)


@pytest.mark.parametrize("header", [b"student id,response,score\n", b"student id,Q1,Q1 score\n"])
def test_undoing_an_earlier_upload_leaves_all_of_a_later_one(send, totals, users, header):
    first = send(header + b"s1,a,1\ns2,b,2\ns3,c,0\n")
    later = send(header + b"s1,a,1\ns2,b,\ns4,d,2\n")
    undo_import(first, users["developer"])
    assert totals() == [("s1", "1"), ("s2", ""), ("s4", "2")]
    undo_import(later, users["developer"])
    assert not any(table.objects.exists() for table in (Response, Student, Item, Assignment, SchoolClass))
    assert Import.objects.filter(state="undone").count() == 2


def test_undoing_the_upload_that_made_a_class_leaves_its_practice(send, users):
    batch = send(b"student id,Q1,Q1 score\ns1,a,1\ns2,b,2\n")
    PracticeAttempt.objects.create(item=Item.objects.get(), school_class=SchoolClass.objects.get(), number=1)
    undo_import(batch, users["developer"])
    assert (Response.objects.count(), PracticeAttempt.objects.count()) == (0, 1)


def test_a_row_that_is_left_out_is_left_out_whole(bring, totals):
    batch = bring(b"student id,Q1,Q1 score,Q2,Q2 score\ns1,a,1,b,2\ns2,c,1,d,good\n", skip_problems="on")
    assert (batch.outcome["problem_rows"], totals()) == ([3], [("s1", "3")])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Kid\tOne\tIt dries up.\nKid\tTwo\tIt sinks in.", ["Kid One", "Kid Two"]),
        ("Aa: It dries up.\nAa: It sinks in.\nBb: It is gone.", ["Aa", "Bb", "Aa"]),
    ],
)
def test_pasted_students_who_share_a_name_stay_two(teacher, item, totals, text, names):
    for _ in range(2):
        teacher.post(
            teacher.post(reverse("item_upload", args=[item.pk]), {"text": text}).url, {"confirm": ""}
        )
        assert ([name for name, _ in totals()], item.responses.count()) == (names, len(names))
