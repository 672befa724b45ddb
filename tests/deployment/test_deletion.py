"""What is deleted is gone from every table and, on SQLite, from the bytes of the data folder."""

import subprocess
import sys
from datetime import timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.models import F

from authoring.models import Blob, Item, Project, Student
from authoring.models.practice import PracticeAttempt
from authoring.services.deletion import delete_project, delete_student
from authoring.services.imports.drafts import read_upload, start_draft
from authoring.services.practice import delete_attempts
from authoring.services.scorings import start_scoring
from authoring.storage.backups import back_up, restore
from authoring.storage.schema import migrate
from benchmarks.harness.site import Site, wait_for_jobs
from benchmarks.harness.uploads import import_file
from tests.deployment.classroom import train

FILE = "id,item,student,response,score\nx1,puddle,{0}-name,The sun took the {0}-words.,\n"
SEARCH = """
import pathlib, sys
print(*(path for path in pathlib.Path().glob("*.*") if sys.argv[1].encode() in path.read_bytes()))
"""


def traces(word):
    """The tables and files that hold a word."""
    tables = [model for model in apps.get_models() if word in str(list(model.objects.values_list()))]
    # In another process, because closing a SQLite file drops the locks that this one's connections hold.
    files = subprocess.check_output([sys.executable, "-c", SEARCH, word], cwd=settings.HOME, text=True)
    return [model.__name__ for model in tables] + files.split()


@pytest.mark.parametrize("what", ["student", "item", "project"])
def test_deleting_leaves_no_trace_even_after_a_restore(admin, users, project, published, what, tmp_path):
    word, data = f"quince{what}", FILE.format(f"quince{what}").encode()
    import_file(project=project, data=data, name="late.csv", actor=None)
    kind, tables = read_upload([("again.csv", data)])
    draft = start_draft(project=project, kind=kind, name="again.csv", content=tables, actor=None)
    PracticeAttempt.objects.create(
        item=published, number=1, name=f"{word}-NAME", text=f"A first try at {word}."
    )
    start_scoring(item=published, actor=users["admin"])
    wait_for_jobs()
    assert {"Response", "Student", "ImportRow", "PracticeAttempt"} <= set(traces(word))

    back_up(tmp_path / "backup")
    model = published.published_run.model_id
    target = {"student": project.students.get(key=f"{word}-name"), "item": published, "project": project}[
        what
    ]
    name = {"name": getattr(target, "name", "")}
    if what != "student":
        assert admin.post(f"/{what}s/{target.pk}/delete/", {"name": "something else"}).status == 400
    assert admin.post(f"/{what}s/{target.pk}/delete/", name).status == 302

    assert traces(word) == []
    assert restore(tmp_path / "backup").left_out[what] == 1
    assert traces(word) == []
    assert not Blob.objects.filter(pk=draft.blob_id).exists()
    assert Project.objects.filter(pk=project.pk).exists() == (what != "project")
    assert Blob.objects.filter(pk=model).exists() == (what == "student")
    assert published.responses.exists() == (what == "student")


def test_old_models_go_and_their_reports_and_scores_stay(admin, users, project, published):
    old = published.published_run
    start_scoring(item=published, actor=users["admin"])
    wait_for_jobs()
    admin.post(f"/students/{project.students.get(key='S0').pk}/delete/")
    new = train(published)
    wait_for_jobs()
    admin.post(f"/runs/{new.pk}/publish/", {"reason": "It has forgotten a student."})
    admin.post(f"/projects/{project.pk}/delete-models/")
    admin.post(f"/runs/{new.pk}/roll-back/")

    assert list(project.blobs.all()) == [Item.objects.get(pk=published.pk).published_run.model]
    assert not Blob.objects.filter(pk=old.model_id).exists()
    scored = published.responses.filter(machine_scores__run=old).first()
    for path in (f"/runs/{old.pk}/report/", f"/responses/{scored.pk}/", f"/runs/{new.pk}/compare/"):
        assert admin.get(path).status == 200
    assert "deleted" in admin.get(f"/runs/{old.pk}/model/").text


@pytest.fixture
def laptop(tmp_path, django_db_blocker):
    """A site with no server, and a backup of its one project with two students."""
    with django_db_blocker.unblock(), Site(tmp_path / "laptop").connected():
        migrate()
        project = Project.objects.create(name="Year 8")
        item = project.items.create(name="puddle", max_score=2)
        for word in ("quince", "medlar"):
            import_file(
                project=project, data=FILE.format(word).replace("x1", word).encode(), name="a.csv", actor=None
            )
        PracticeAttempt.objects.create(item=item, number=1, text="A first try at greengage.")
        back_up(tmp_path / "backup")
        yield project


def test_deletions_outlive_the_database_and_a_mistake_can_be_brought_back(laptop, tmp_path):
    delete_student(student=laptop.students.earliest("pk"), actor=None)
    delete_attempts(item=laptop.items.get(), actor=None)
    delete_project(project=laptop, actor=None)
    connection.close()
    (settings.HOME / "rubricate.sqlite3").unlink()

    assert restore(tmp_path / "backup").left_out == {"project": 1}
    for bring_back in (["project"], []):
        assert restore(tmp_path / "backup", bring_back=bring_back).left_out == {"student": 1, "practice": 1}
        assert traces("quince") == traces("greengage") == []
        assert "Response" in traces("medlar")


def test_another_sites_student_of_the_same_number_is_not_deleted(laptop, tmp_path):
    Student.objects.update(created_at=F("created_at") + timedelta(microseconds=1))
    delete_student(student=laptop.students.earliest("pk"), actor=None)
    assert restore(tmp_path / "backup").left_out == {}
    assert Student.objects.count() == 2
