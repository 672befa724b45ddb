import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from authoring.api.root import api
from authoring.models import Job, Membership, Project, Run, SchoolClass
from authoring.models.tokens import ApiToken
from authoring.services.tokens import create_token, revoke_tokens
from benchmarks.harness.uploads import import_file
from tests.quizzes import make_class, make_quiz
from tests.scoring.formats import samples

EVERYONE = {"admin", "developer", "teacher", "reviewer"}
CLASSROOM = {"admin", "developer", "teacher"}
GRADERS = {"admin", "teacher"}
DEVELOPERS = {"admin", "developer"}
ITEM = {"name": "ice", "rubric": "It is less dense.", "max_score": 2}

# Each route: who may call it, and a body that it takes. A value that names an id stands for that id.
ROUTES = {
    "get /items": (EVERYONE, None),
    "post /items": (DEVELOPERS, ITEM),
    "get /items/{item_id}": (EVERYONE, None),
    "put /items/{item_id}": (DEVELOPERS, ITEM | {"name": "puddle"}),
    "get /items/{item_id}/responses": (EVERYONE, None),
    "post /items/{item_id}/responses": (CLASSROOM, {"responses": [{"text": "Hot."}]}),
    "get /responses/{response_id}": (EVERYONE, None),
    "post /imports": (CLASSROOM, "file"),
    "get /imports/{import_id}": (CLASSROOM, None),
    "get /imports/{import_id}/export": (CLASSROOM, None),
    "get /items/{item_id}/runs": (EVERYONE, None),
    "post /items/{item_id}/runs": (DEVELOPERS, {}),
    "get /runs/{run_id}": (EVERYONE, None),
    "post /runs/{run_id}/publish": ({"admin"}, {}),
    "get /runs/{run_id}/model": (CLASSROOM, None),
    "post /items/{item_id}/scorings": (CLASSROOM, {}),
    "get /jobs/{job_id}": (EVERYONE, None),
    "post /jobs/{job_id}/cancel": (DEVELOPERS, None),
    "post /items/{item_id}/score": (CLASSROOM, {"text": "Hot."}),
    "post /items/{item_id}/score-batch": (CLASSROOM, {"texts": ["Hot."]}),
    "post /paraphrases": (CLASSROOM, {"source": " ", "response": "Hot."}),
    "get /classes": (CLASSROOM, None),
    "post /classes": (GRADERS, {"name": "8B"}),
    "get /classes/{class_id}": (CLASSROOM, None),
    "get /classes/{class_id}/students": (CLASSROOM, None),
    "post /classes/{class_id}/students": (GRADERS, {"students": [{"school_id": "s9"}]}),
    "get /classes/{class_id}/export": (CLASSROOM, None),
    "get /assignments": (CLASSROOM, None),
    "post /assignments": (
        GRADERS,
        {"class_id": "class_id", "title": "Test", "questions": [{"item_id": "item_id"}]},
    ),
    "get /assignments/{assignment_id}": (CLASSROOM, None),
    "post /assignments/{assignment_id}/copy": (GRADERS, {"class_id": "class_id"}),
    "post /assignments/{assignment_id}/attempts": (
        GRADERS,
        {"student_id": "student_id", "key": "1", "answers": [{"question_id": "question_id", "text": "Hot."}]},
    ),
    "get /assignments/{assignment_id}/grades": (CLASSROOM, None),
    "get /assignments/{assignment_id}/export": (CLASSROOM, None),
    "post /imports/{import_id}/undo": (DEVELOPERS, None),
}


def with_ids(body, ids):
    return json.loads(re.sub(r'(?<=: )"(\w+_id)"', lambda name: str(ids[name[1]]), json.dumps(body)))


def caller(secret):
    def call(method, path, body=None, **form):
        client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})
        if form:
            return client.post(f"/api/v1{path}", form)
        return getattr(client, method)(f"/api/v1{path}", body, content_type="application/json")

    return call


@pytest.fixture
def call(project, users):
    return caller(create_token(project=project, name="test", role="admin", actor=users["admin"]))


def test_every_route_is_walked():
    paths = api.get_openapi_schema()["paths"]
    assert {f"{method} {path.removeprefix('/api/v1')}" for path in paths for method in paths[path]} == set(
        ROUTES
    )


@pytest.mark.parametrize("who", [*sorted(EVERYONE), "demoted", "other project", "nobody"])
def test_a_token_may_do_what_its_role_may_in_its_own_project(who, project, users, item):
    batch = import_file(
        project=project, data=b"item,response\npuddle,Hot.\n", name="a.csv", actor=users["admin"]
    )
    job = Job.objects.create(project=project, action="train", state="done")
    ids = {
        "item_id": item.pk,
        "import_id": batch.pk,
        "response_id": item.responses.get().pk,
        "job_id": job.pk,
    }
    quiz = make_quiz(make_class(project, users["teacher"]), [item])
    SchoolClass.objects.update(shared=True)
    ids |= {
        "class_id": quiz.school_class_id,
        "assignment_id": quiz.pk,
        "question_id": quiz.questions.get().pk,
    }
    ids["student_id"] = quiz.school_class.students.first().pk
    ids["run_id"] = Run.objects.create(item=item).pk
    # The admin belongs to both projects, so only the token keeps them apart.
    other = Project.objects.get(name="Another school")
    Membership.objects.create(project=other, user=users["admin"], role="admin")
    role = who if who in EVERYONE else "admin"
    secret = create_token(
        project=other if who == "other project" else project, name="x", role=role, actor=users["admin"]
    )
    if who == "demoted":
        project.memberships.filter(user=users["admin"]).update(role=(role := "reviewer"))
    call = caller("rbc_guess" if who == "nobody" else secret)
    for route, (allowed, body) in ROUTES.items():
        method, path = route.format(**ids).split()
        form = (
            {"file": SimpleUploadedFile("b.csv", b"item,response\npuddle,Dry.\n")} if body == "file" else {}
        )
        status = call(method, path, with_ids(body, ids), **form).status_code
        if who == "nobody":
            assert status == 401, route
        elif who == "other project" and "_id" in f"{route}{body}".replace("school_id", ""):
            assert status == 404, route
        else:
            assert status in ({200, 201, 202, 400} if role in allowed else {403}), route


@pytest.mark.parametrize("end", ["revoked", "left the project", "account closed"])
def test_a_token_is_stored_hashed_and_ends(end, project, users):
    secret = create_token(project=project, name="x", role="teacher", actor=users["admin"])
    assert secret not in str(ApiToken.objects.values())
    assert caller(secret)("get", "/items").status_code == 200
    if end == "revoked":
        revoke_tokens(tokens=ApiToken.objects.all(), actor=users["admin"])
    elif end == "left the project":
        project.memberships.filter(user=users["admin"]).delete()
    else:
        users["admin"].is_active = False
        users["admin"].save()
    assert caller(secret)("get", "/items").status_code == 401


def test_an_unknown_route_answers_in_json(call):
    reply = call("post", "/items/first/score")
    assert (reply.status_code, "no such route" in reply.json()["detail"]) == (404, True)


@pytest.mark.parametrize(
    ("method", "path", "status"), [("delete", "/items", 405), ("get", "/items?q=%00", 400)]
)
def test_a_refusal_from_outside_the_routes_is_json_too(call, method, path, status):
    reply = call(method, path)
    assert (reply.status_code, list(reply.json())) == (status, ["detail"])


def test_a_browsers_session_is_no_token(client_as):
    assert client_as("admin").get("/api/v1/items").status_code == 401


def test_responses_are_stored_whole_or_not_at_all_updated_and_paged(call, item):
    path = f"/items/{item.pk}/responses"
    sent = [
        {"key": "007", "student": "s1", "text": "None", "score": 1, "groups": {"class": "8A"}},
        {"text": ""},
    ]
    refused = call("post", path, {"responses": [*sent, {"text": "x", "score": 3}]})
    assert (refused.status_code, item.responses.count()) == (400, 0)
    assert "row 3" in refused.json()["detail"]
    assert call("post", path, {"responses": sent}).json()["counts"]["added"] == 2
    assert call("post", path, {"responses": [sent[0] | {"score": 2}]}).json()["counts"]["updated"] == 1
    first = call("get", path, {"limit": 1}).json()
    assert (
        first["responses"][0].items()
        >= {"key": "007", "text": "None", "final_score": 2, "student": "s1"}.items()
    )
    last = call("get", path, {"limit": 1, "after": first["next_after"]}).json()
    assert ([each["text"] for each in last["responses"]], last["next_after"]) == ([""], None)


@pytest.mark.parametrize(("role", "makers_role"), [("teacher", "admin"), ("admin", "teacher")])
def test_a_teachers_token_cannot_make_items_by_uploading(project, users, call, role, makers_role):
    teacher = caller(create_token(project=project, name="x", role=role, actor=users[makers_role]))
    assert teacher("post", "/imports", file=SimpleUploadedFile("a.csv", samples.WIDE)).status_code == 400
    assert not project.imports.exists()
    made = call("post", "/imports", file=SimpleUploadedFile("a.csv", samples.WIDE)).json()
    assert (made["state"], len(made["counts"]["new_items"])) == ("done", 2)


def test_train_publish_and_score_with_evidence(call, demo_item, run_jobs):
    item = f"/items/{demo_item.pk}"
    text = "Water vapour in the air touches the cold can and condenses into liquid."
    assert "no published model" in call("post", f"{item}/score", {"text": text}).json()["detail"]
    run = call("post", f"{item}/runs", {"recipe": "patterns"}).json()
    assert (run["finished"], run["job"]["state"]) == (False, "queued")
    run_jobs()
    assert call("get", f"/runs/{run['id']}").json()["report"]["n"] == 130
    assert call("post", f"/runs/{run['id']}/publish", {"reason": "For a test."}).json()["published"]

    one = call("post", f"{item}/score", {"text": f"<p>{text}</p>"}).json()
    good, blank = call("post", f"{item}/score-batch", {"texts": [text, ""]}).json()
    assert one == good
    assert one["score"] > blank["score"] == 0
    assert "vapour" in " ".join(text[s["start"] : s["end"]] for idea in one["ideas"] for s in idea["spans"])

    waiting = demo_item.responses.filter(human_score=None).first()
    job = call("post", f"{item}/scorings", {}).json()
    run_jobs()
    assert call("get", f"/jobs/{job['id']}").json()["state"] == "done"
    stored = call("get", f"/responses/{waiting.pk}").json()
    assert (stored["score_source"], stored["final_score"]) == ("model", stored["evidence"]["score"])


def test_a_copy_is_not_a_paraphrase(call):
    source = "Plants need light to make their food."
    assert (
        call("post", "/paraphrases", {"source": source, "response": source}).json()["verdict"]
        == "too_similar"
    )


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ("{", 400, "parse"),
        ("[" * 100_000, 400, "parse"),
        (ITEM | {"max_score": "NaN"}, 422, "max_score"),
        (ITEM | {"rubric": "a\0"}, 422, "rubric"),
        (ITEM | {"step": 0.7}, 400, "Steps of 0.7"),
    ],
    ids=range(5),
)
def test_a_bad_body_says_what_is_wrong(call, body, status, detail):
    reply = call("post", "/items", body)
    assert (reply.status_code, detail in reply.json()["detail"]) == (status, True)


def test_the_reference_needs_no_account_and_no_other_host(client_as):
    page = client_as(None).get("/api/").text
    assert all(route.split()[1] in page for route in ROUTES)
    assert 'src="http' not in page
    assert client_as(None).get("/api/v1/openapi.json").json()["info"]["title"] == "Rubricate"


def test_only_a_key_lets_one_response_replace_another(call, item):
    for text in ("First.", "Second."):
        responses = [{"student": "s1", "text": text}, {"key": "r2", "student": "s2", "text": text}]
        call("post", f"/items/{item.pk}/responses", {"responses": responses})
    assert sorted(item.responses.values_list("student__key", "text")) == [
        ("s1", "First."),
        ("s1", "Second."),
        ("s2", "Second."),
    ]


def test_a_paraphrase_that_is_assessed_without_the_models_says_so(call, monkeypatch):
    monkeypatch.setenv("RUBRICATE_ENCODER", "off")
    reply = call("post", "/paraphrases", {"source": "Ice floats on water.", "response": "Ice floats."})
    assert "without the pretrained models" in reply.json()["notices"][0]


def test_a_teachers_token_undoes_what_it_sent_and_not_what_its_maker_imported(project, users, item):
    call = caller(create_token(project=project, name="quiz", role="teacher", actor=users["admin"]))
    hers = import_file(project=project, data=b"item,response\npuddle,Hot.\n", name="a", actor=users["admin"])
    sent = call("post", f"/items/{item.pk}/responses", {"responses": [{"text": "Dry."}]}).json()
    assert [call("post", f"/imports/{pk}/undo").status_code for pk in (hers.pk, sent["id"])] == [403, 200]
    assert [response.text for response in item.responses.all()] == ["Hot."]
