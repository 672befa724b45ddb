"""A class is its teachers' and the admins'. Nobody else reads it, by any route."""

import re
from unittest import mock

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.db.models import QuerySet
from django.urls import get_resolver, reverse

from authoring.models import Assignment, Edit, Import, Item, Membership, Response, Run, Student, User
from authoring.models.review import Verdict
from authoring.services import deletion
from authoring.services.assignments import copy_assignment
from authoring.services.blobs import store_blob
from authoring.services.classes import create_class, set_teacher
from authoring.services.deletion import delete_assignment, delete_class, delete_student
from authoring.services.projects import set_role
from authoring.services.tokens import create_token
from scoring.patterns.edits import AddMark, edit_to_data
from scoring.patterns.scheme import Mark
from tests.app.classes.test_setup import confirm, upload, url
from tests.app.core.test_access import routes
from tests.app.files.test_api import ROUTES as API_ROUTES
from tests.app.files.test_api import caller
from tests.app.grading.turns import give, turn
from tests.deployment.classroom import add_responses, train
from tests.quizzes import make_class, make_quiz

SECRET = re.compile("quokka", re.IGNORECASE)
OF_A_CLASS = {"class_id", "assignment_id", "question_id", "student_id", "import_id", "response_id"}


@pytest.fixture
def quiz(teacher, school_class, item):
    """Its students' names, ids and answers all hold the secret word, and its item is the project's."""
    quiz = make_quiz(school_class, [item])
    rows = "".join(
        f"Quokka {n},quokka{n}@example.org,The sun heats the quokka water {n},{n % 3}\n" for n in range(12)
    )
    return confirm(
        upload(
            teacher,
            url("assignment_upload", quiz),
            f"name,email,response,score\n{rows}".encode(),
            "quokka.csv",
        )
    )


def read(reply):
    return (b"".join(reply) if reply.streaming else reply.content).decode(errors="ignore")


def pages(client, ids):
    """By route: the status of each method, and all that came back."""
    asked = {"table": "responses", "item": ids["item_id"], "show": "all", "q": "water"}
    found = {}
    for pattern in routes(get_resolver()):
        names = set(pattern.pattern.converters)
        if names <= ids.keys() and pattern.name != "logout":
            path = reverse(pattern.name, kwargs={name: ids[name] for name in names})
            with transaction.atomic():
                replies = [client.get(path), client.get(path, asked, headers={"HX-Request": "true"})]
                if pattern.name == "download":
                    replies += [client.get(path, asked | {"table": table}) for table in ("totals", "moodle")]
                if names & OF_A_CLASS:
                    replies.append(client.post(path))
                found[pattern.name] = (
                    names,
                    {each.status_code for each in replies},
                    "".join(map(read, replies)),
                )
                transaction.set_rollback(True)
    return found


def test_nobody_else_reads_a_class_by_any_page_file_or_call(quiz, project, item, users, client_as, run_jobs):
    add_responses(item)
    train(item)
    run_jobs()
    run, response = Run.objects.get(), Response.objects.filter(attempt__isnull=False).first()
    run.predictions.update(gap=1)
    verdict = Verdict.objects.create(
        response=response, run=run, kind="model_wrong", human_score=1, machine_score=0
    )
    idea = run.scheme["ideas"][0]["id"]
    mark = Mark(id="m1", idea=idea, text=response.text, expresses=True, response=str(response.pk))
    Edit.objects.create(item=item, response=response, data=edit_to_data(AddMark(idea=idea, mark=mark)))
    rows = {
        "project": project, "item": item, "run": run, "class": quiz.school_class, "assignment": quiz,
        "question": quiz.questions.get(), "student": response.student, "import": quiz.imports.get(),
        "response": response, "verdict": verdict,
        "prediction": run.predictions.filter(response__attempt=None).first(),
    }  # fmt: skip
    ids = {f"{name}_id": row.pk for name, row in rows.items()}
    for name in ("colleague", "guest"):
        users[name] = User.objects.create_user(name)
        own = create_class(project=project, name="8B", actor=users[name])
        copy_assignment(assignment=quiz, school_class=own, actor=users[name])
    Membership.objects.create(project=project, user=users["colleague"], role="teacher")

    shown = {name for name, (_, _, text) in pages(client_as("teacher"), ids).items() if SECRET.search(text)}
    assert shown >= {"responses", "response", "download", "review", "todo", "scheme_responses", "roster"}
    for who in ("colleague", "developer", "reviewer", "guest"):
        for name, (needs, statuses, text) in pages(client_as(who), ids).items():
            assert not SECRET.search(text), f"{name} as {who}"
            if (needs & OF_A_CLASS and name != "student_delete") or (who == "guest" and needs):
                assert statuses <= {404, 405}, f"{name} as {who}"
    for maker, role in (("colleague", "teacher"), ("admin", "teacher"), ("admin", "admin")):
        call = caller(create_token(project=project, name="x", role=role, actor=users[maker]))
        paths = (route.split()[1] for route in API_ROUTES if route.startswith("get") and "job" not in route)
        texts = "".join(read(call("get", path.format(**ids))) for path in paths)
        assert bool(SECRET.search(texts)) == (role == "admin")


def test_a_units_model_is_not_given_out_through_another_of_its_items(quiz, project, item, users, client_as):
    other = Item.objects.create(project=project, name="rain", max_score=2)
    model = store_blob(project, b"quokka")
    runs = [Run.objects.create(item=each, model=model) for each in (item, other)]
    for who, status in (("developer", 403), ("teacher", 200), ("admin", 200)):
        assert [client_as(who).get(url("export_model", run)).status_code for run in runs] == [status] * 2


def test_a_colleague_cannot_grade_them_through_the_item(quiz, project, item, users, client_as):
    users["colleague"] = User.objects.create_user("colleague")
    Membership.objects.create(project=project, user=users["colleague"], role="teacher")
    response = item.responses.get(human_score=0, text__endswith=" 0")
    Response.objects.update(human_score=None)
    response.human_scores.all().delete()
    client_as("colleague").post(
        reverse("grade_decide", args=[item.pk]), {"responses": response.pk, "score": 2}
    )
    assert not response.human_scores.exists()


def test_a_colleague_has_none_of_their_counts_comments_or_deductions(
    quiz, teacher, project, item, users, client_as
):
    users["colleague"] = User.objects.create_user("colleague")
    Membership.objects.create(project=project, user=users["colleague"], role="teacher")
    ours, colleague = quiz.questions.get(), client_as("colleague")
    theirs = make_quiz(
        make_class(project, users["colleague"], "8B"), [item], [("Dry.",), ("Wet.",)]
    ).questions.get()
    give(teacher, ours, 0, 1, comment="Copied from Quokka 3.", points=1)
    give(teacher, ours, 1, 2, comment="Well done, Quokka 1.")
    give(colleague, theirs, 0, 1, deductions=item.deductions.get().pk)

    for page in (turn(colleague, theirs), colleague.get(url("question_grade_prices", theirs))):
        assert (page.status_code, SECRET.search(page.text)) == (200, None)
    for client, total in ((colleague, 2), (teacher, 12), (client_as("admin"), 14)):
        tallies = [client.get(url(name, item)).context["tally"] for name in ("item", "scoring")]
        tallies.append(client.get(url("project_models", project)).context["rows"][0].tally)
        tallies.append(client.get(url("exports", project)).context["tallies"][0][1])
        assert (
            {each.total for each in tallies}
            == {client.get(url("project", project)).context["rows"][0][1]}
            == {total}
        )

    set_teacher(school_class=quiz.school_class, user=users["colleague"], teaches=True, actor=None)
    assert len(turn(colleague, theirs).context["chips"]) == 2


def test_a_teacher_who_is_no_member_has_her_class_and_her_own_items_alone(project, item, users, client_as):
    users["guest"] = User.objects.create_user("guest")
    school_class = create_class(project=project, name="8B", actor=None)
    set_teacher(school_class=school_class, user=users["guest"], teaches=True, actor=None)
    guest = client_as("guest")
    quiz = confirm(upload(guest, url("assignment_new", school_class), "Aa: It melts.\nBb: It sinks."))
    own = quiz.questions.get().item
    visits = [
        ("scheme", own),
        ("response", own.responses.first()),
        ("item_edit", own),
        ("item", item),
        ("project", project),
    ]
    assert [guest.get(url(*visit)).status_code for visit in visits] == [200, 200, 403, 404, 404]
    assert item.name not in guest.get(url("question_new", quiz)).text
    assert "developer" not in guest.get(url("class_settings", school_class)).text.partition("<h2>Teachers")[2]


def test_a_member_who_is_removed_loses_her_classes(teacher, school_class, users):
    set_role(membership=users["teacher"].memberships.get(), role=None, actor=users["admin"])
    assert teacher.get(school_class.get_absolute_url()).status_code == 404


def tables_with_the_secret():
    tables = apps.get_app_config("authoring").get_models()
    return {table.__name__ for table in tables if SECRET.search(str(list(table._base_manager.values())))}


def test_deleting_a_student_takes_her_from_every_class_with_her_replaced_texts(teacher, project, item, users):
    for name in ("8A", "8B"):
        quiz = make_quiz(make_class(project, users["teacher"], name), [item])
        for text in ("A quokka.", "Two quokkas."):
            data = f"name,email,response\nQuokka,quokka@example.org,{text}\n,s2@example.org,Dry.\n"
            confirm(
                upload(teacher, url("assignment_upload", quiz), data), other_text="replace", target=item.pk
            )
    assert tables_with_the_secret() >= {"Student", "Identifier", "Response", "ImportRow", "ImportChange"}
    delete_student(student=Student.objects.filter(name="Quokka").first(), actor=users["admin"])
    assert (tables_with_the_secret(), Response.every.count()) == (set(), 2)


def test_deleting_an_assignment_and_its_class_leaves_only_the_items(quiz, users):
    delete_assignment(assignment=quiz, actor=users["teacher"])
    assert tables_with_the_secret() == {"Student", "Identifier"}
    make_quiz(quiz.school_class, Item.objects.all(), [("A quokka.",)])
    delete_class(school_class=quiz.school_class, actor=users["teacher"])
    assert tables_with_the_secret() == set()
    assert [table.objects.count() for table in (Assignment, Import, Item)] == [0, 0, 1]


@pytest.mark.parametrize("kind", ["student", "item", "question", "assignment", "class", "project"])
def test_deleting_locks_the_rosters_and_then_the_scales_before_it_writes(kind, quiz, project, item, users):
    argument, row = {
        "student": ("student", Student.objects.first()),
        "item": ("item", item),
        "question": ("question", quiz.questions.get()),
        "assignment": ("assignment", quiz),
        "class": ("school_class", quiz.school_class),
        "project": ("project", project),
    }[kind]
    steps = []

    def note(execute, sql, *rest):
        steps.extend(["write"] * sql.startswith(("INSERT", "UPDATE", "DELETE")))
        return execute(sql, *rest)

    def locking(rows, **options):
        steps.append(rows.model.__name__)
        return rows

    with connection.execute_wrapper(note), mock.patch.object(QuerySet, "select_for_update", locking):
        getattr(deletion, f"delete_{kind}")(actor=users["admin"], **{argument: row})
    assert steps[:2] == ["Project", "Item"]
