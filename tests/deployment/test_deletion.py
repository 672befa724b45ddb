"""What is deleted is gone from every table and, on SQLite, from the bytes of the data folder."""

from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings

from authoring.models import Blob, Project
from authoring.models.practice import Attempt
from authoring.services.imports.drafts import read_upload, start_draft
from authoring.services.imports.running import import_file
from authoring.services.scorings import start_scoring
from benchmarks.harness.site import wait_for_jobs

FILE = "id,item,student,response,score\nx1,puddle,{0}-name,The sun took the {0}-words.,\n"


def traces(word):
    """The tables and files that hold a word."""
    tables = [model for model in apps.get_models() if word in str(list(model.objects.values_list()))]
    files = [path for path in Path(settings.HOME).glob("*.*") if word.encode() in path.read_bytes()]
    return [model.__name__ for model in tables] + [path.name for path in files]


@pytest.mark.parametrize("what", ["student", "item", "project"])
def test_deleting_leaves_no_trace(admin, users, project, published, what):
    word, data = f"quince{what}", FILE.format(f"quince{what}").encode()
    import_file(project=project, data=data, name="late.csv", actor=None)
    kind, tables = read_upload([("again.csv", data)])
    start_draft(project=project, kind=kind, name="again.csv", content=tables, actor=None)
    Attempt.objects.create(item=published, name=f"{word}-NAME", text=f"A first try at {word}.")
    start_scoring(item=published, actor=users["admin"])
    wait_for_jobs()
    assert {"Response", "Student", "ImportRow", "Blob"} <= set(traces(word))

    model = published.published_run.model_id
    target = {"student": project.students.get(key=f"{word}-name"), "item": published, "project": project}[
        what
    ]
    name = {"name": getattr(target, "name", "")}
    if what != "student":
        assert admin.post(f"/{what}s/{target.pk}/delete/", {"name": "something else"}).status == 400
    assert admin.post(f"/{what}s/{target.pk}/delete/", name).status == 302

    assert traces(word) == []
    assert Project.objects.filter(pk=project.pk).exists() == (what != "project")
    assert Blob.objects.filter(pk=model).exists() == (what == "student")
    assert published.responses.exists() == (what == "student")
