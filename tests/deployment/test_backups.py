import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.apps import apps

from authoring.models import AuditEntry, Job, Project
from authoring.models.deletions import Deletion
from authoring.services.grading import decide
from authoring.services.loaded import model_of
from authoring.services.piles import Pile
from authoring.services.projects import create_project
from authoring.services.scores import give_score
from authoring.storage.backups import back_up, restore
from benchmarks.harness.site import Site, wait_for, wait_for_jobs
from benchmarks.harness.visitor import Visitor
from scoring.errors import InputError
from tests.deployment.classroom import train


def contents():
    """Every row, but for the logs that a restore adds to."""
    models = set(apps.get_app_config("authoring").get_models(include_auto_created=True)) - {
        AuditEntry,
        Deletion,
    }
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


def test_a_restore_into_a_running_site_brings_back_every_row(site, tmp_path, users, admin, published):
    def grade():
        response = published.responses.create(text="It dried up.")
        decide(pile=Pile(published), responses=[response.pk], score=1, comment="", actor=users["admin"])

    grade()
    before, file = contents(), tmp_path / "backup"
    assert site.launch("backup", str(file)).wait() == 0
    grade()
    give_score(responses=list(published.responses.all()), score=0, source="review", actor=users["admin"])
    later = create_project(name="Made later", actor=users["admin"])

    restoring = site.launch("restore", str(file))
    assert restoring.wait() == 0
    assert contents() == before
    assert admin.get("/").location.startswith("/sign-in/")
    assert Visitor(site.url, users["admin"]).get(published.get_absolute_url()).status == 200
    assert create_project(name="Made after", actor=users["admin"]).pk > later.pk

    replaced = restoring.printed(r"replaced is in (.+)\.")
    with Site(tmp_path / "laptop").connected():
        restore(Path(replaced))
        assert Project.objects.filter(name="Made later").exists()
        assert model_of(published.published_run).score("puddle", [""])[0].score == 0


def test_a_backup_that_is_taken_amid_writes_is_of_one_moment(site, gate, tmp_path, users, admin, published):
    stop = threading.Event()

    def keep_writing():
        while not stop.is_set():
            admin.post("/projects/new/", {"name": "Busy"})

    writer = threading.Thread(target=keep_writing)
    with gate("train-start") as reached:
        run = train(published)
        reached()
        writer.start()
        try:
            back_up(tmp_path / "backup")
        finally:
            stop.set()
            writer.join()
    wait_for_jobs()

    restore(tmp_path / "backup")
    assert not Project.objects.filter(memberships=None, name="Busy").exists()
    # The job that was running at that moment runs again.
    wait_for_jobs()
    assert Job.objects.get(pk=run.job_id).state == "done"
    assert run.predictions.exists()


@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: b"id,score\n", lambda data: data[:-5000]])
def test_a_damaged_backup_changes_nothing(tmp_path, item, spoil):
    file = tmp_path / "backup"
    back_up(file)
    file.write_bytes(spoil(file.read_bytes()))
    before = contents()
    with pytest.raises(InputError, match="damaged"):
        restore(file)
    assert contents() == before


def test_a_backup_that_cannot_be_written_says_so(tmp_path, database):
    with pytest.raises(InputError, match="could not be written"):
        back_up(tmp_path / "no such folder" / "backup")


def test_a_server_deletes_the_automatic_backups_that_are_past_their_time(tmp_path):
    def name(days):
        return f"{datetime.now(UTC) - timedelta(days=days):%Y%m%d-%H%M%S-%f}-before-restore.sqlite3"

    folder, kept = tmp_path / "home/backups", {name(29), "2020-before-exams.sqlite3"}
    folder.mkdir(parents=True)
    for each in (*kept, name(31)):
        (folder / each).touch()
    with Site(tmp_path) as site:
        site.serve("web")
        wait_for(lambda: len(list(folder.iterdir())) == len(kept), "the old backup to go")
    assert {path.name for path in folder.iterdir()} == kept
