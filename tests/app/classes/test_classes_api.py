from django.core.files.uploadedfile import SimpleUploadedFile

from authoring.models import Response, Student
from authoring.services.tokens import create_token
from tests.app.classes.exports import canvas
from tests.app.files.test_api import caller


def api_of(project, users):
    return caller(create_token(project=project, name="x", role="teacher", actor=users["teacher"]))


def test_a_program_sets_up_a_class_sends_attempts_and_reads_the_grades(project, users, items):
    call = api_of(project, users)
    class_id = call("post", "/classes", {"name": "8A", "term": "Spring"}).json()["id"]
    listed = [{"name": "S 1", "email": "S1@example.org"}, {"school_id": "s2"}, {"email": "s1@EXAMPLE.org"}]
    first, _, again = call("post", f"/classes/{class_id}/students", {"students": listed}).json()
    assert (again, first["identifiers"]) == (first, {"email": "s1@example.org"})
    questions = [{"item_id": items[0].pk, "points": 10}, {"item_id": items[1].pk}]
    quiz = call(
        "post", "/assignments", {"class_id": class_id, "title": "Water", "questions": questions}
    ).json()
    answers = [
        {"question_id": each["id"], "text": text}
        for each, text in zip(quiz["questions"], ("a", ""), strict=True)
    ]
    for _ in range(2):
        call(
            "post",
            f"/assignments/{quiz['id']}/attempts",
            {"student_id": first["id"], "key": "1", "answers": answers},
        )

    def grades():
        sheet = call("get", f"/assignments/{quiz['id']}/grades").json()
        return sheet["points_possible"], [
            (each["status"], each["total"], each["attempts"]) for each in sheet["grades"]
        ]

    assert grades() == (14, [("incomplete", None, 1), ("missing", None, 0)])
    Response.objects.filter(text="a").update(human_score=1)
    assert grades() == (14, [("complete", 5, 1), ("missing", None, 0)])
    assert call("get", f"/assignments?class_id={class_id}").json() == [quiz]
    exported = b"".join(call("get", f"/classes/{class_id}/export")).decode("utf-8-sig").splitlines()
    assert exported[:2] == [
        "Name,LMS ID,Student ID,Username,Email,Section,Water (of 14)",
        "S 1,,,,s1@example.org,,5",
    ]


def test_an_export_goes_to_a_class_whose_names_count_only_if_the_program_says_so(
    project, users, school_class
):
    call = api_of(project, users)
    school_class.students.filter(name="8A 1").update(name="S 1")
    for options, students, total in (({}, 4, None), ({"match_names": True, "zeros_are_scores": True}, 3, 2)):
        file = SimpleUploadedFile("quiz.csv", canvas((1, 1, "a", 2, "b", 0)))
        done = call("post", "/imports", file=file, class_id=school_class.pk, **options).json()
        sheet = call("get", f"/assignments/{done['assignment_id']}/grades").json()
        assert (Student.objects.count(), sheet["grades"][-1]["total"]) == (students, total)
        assert call("post", f"/imports/{done['id']}/undo").json()["state"] == "undone"
