"""A reviewer is never told who wrote a response, which its id may say."""

import pytest
from django.urls import reverse

from authoring.models import Run
from authoring.models.concerns import Concern
from authoring.models.review import Verdict
from authoring.services.tokens import create_token
from benchmarks.harness.uploads import import_file
from tests.app.classes.test_privacy import SECRET, pages, read
from tests.app.files.test_api import caller
from tests.deployment.classroom import train


@pytest.fixture
def response(project, item):
    """One of a file with no ids, whose students' ids hold the secret word."""
    rows = [f"puddle,quokka{n},The sun heats the water {n},{n % 3}" for n in range(12)]
    data = "\n".join(["item,student,response,score", *rows, "puddle,quokka12,,2"])
    import_file(project=project, data=data.encode(), name="class.csv", actor=None)
    item.responses.update(groups={"set": "top"})
    return item.responses.get(student__key="quokka1")


@pytest.mark.parametrize(
    ("token_role", "makers_role", "told"),
    [("reviewer", "admin", False), ("admin", "reviewer", False), ("developer", "admin", True)],
)
def test_by_no_call(project, item, users, response, token_role, makers_role, told):
    call = caller(create_token(project=project, name="x", role=token_role, actor=users[makers_role]))
    listed = call("get", f"/items/{item.pk}/responses").json()["responses"][1]
    hidden = {"key": "", "student": "", "groups": {}}
    shown = {"key": "quokka1", "student": "quokka1", "groups": {"set": "top"}}
    for reply in (listed, call("get", f"/responses/{response.pk}").json()):
        assert {name: reply[name] for name in hidden} == (shown if told else hidden)


def test_by_no_page_search_or_message(project, item, users, response, client_as, run_jobs):
    train(item)
    run_jobs()
    run = Run.objects.get()
    run.predictions.update(gap=1, score=0)
    Concern.objects.create(response=response)
    other = item.responses.get(student__key="quokka2")
    Verdict.objects.create(response=other, run=run, kind="model_wrong", human_score=2, machine_score=0)
    case = run.predictions.get(response=response)
    reviewer, developer = client_as("reviewer"), client_as("developer")

    ids = {"project": project, "item": item, "run": run, "response": response, "prediction": case}
    found = pages(reviewer, {f"{name}_id": row.pk for name, row in ids.items()})
    assert [name for name, (_, _, text) in found.items() if SECRET.search(text)] == []
    for name, row in (("responses", item), ("review", item), ("response", response), ("case", case)):
        assert f"#{response.pk}" in found[name][2]
        assert "quokka1" in developer.get(reverse(name, args=[row.pk])).text

    for name, field in (("responses", "q"), ("review", "search")):
        for client, count in ((reviewer, 0), (developer, 1)):
            page = client.get(reverse(name, args=[item.pk]), {field: "quokka1"}).context["page"]
            assert len(page) == count
    settled = reviewer.post(reverse("case", args=[case.pk]), {"kind": "model_wrong"}, follow=True)
    assert f"#{response.pk}: " in settled.text
    assert not SECRET.search(read(settled))
