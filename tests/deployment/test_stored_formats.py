"""What earlier releases stored, in tests/fixtures, opens in this one."""

import gzip
import json
from pathlib import Path

import pytest
from django.db import connection

from authoring.models import Assignment, Item, User
from authoring.services.releases import released_sheet
from authoring.services.training import start_training
from authoring.storage.backups import restore
from benchmarks.harness.site import Site, wait_for_jobs
from benchmarks.harness.visitor import Visitor
from scoring.kinds import load_model
from scoring.pretrained.encoder import EncoderUnavailable
from scoring.pretrained.inference import InferenceUnavailable
from tests.programs import needed

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASES = sorted(path.parent for path in FIXTURES.glob("*/expected.json"))
MODELS = sorted(FIXTURES.glob("*/*.model"))


def expected(release):
    return json.loads((release / "expected.json").read_bytes())


def unpack(release, path):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.decompress((release / "database.gz").read_bytes()))
    return path


def assert_no_row_is_lost(release):
    for table, count in expected(release)["rows"].items():
        assert connection.cursor().execute(f"SELECT count(*) FROM {table}").fetchone()[0] >= count, table


def test_there_are_fixtures():
    assert RELEASES
    assert MODELS


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_model_gives_the_scores_that_it_gave(path):
    given = expected(path.parent)["scores"][path.stem]
    try:
        scores = load_model(path.read_bytes()).score(path.stem, list(given))
    except (EncoderUnavailable, InferenceUnavailable):
        needed(None, "A pretrained model")
    assert [each.score for each in scores] == [score for score, _ in given.values()]
    # The encoder's arithmetic differs a little between processors.
    assert [each.raw_score for each in scores] == pytest.approx([raw for _, raw in given.values()], abs=0.05)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_database_starts_shows_its_pages_and_trains(release, tmp_path, django_db_blocker):
    unpack(release, tmp_path / "home/rubricate.sqlite3")
    with Site(tmp_path) as site:
        site.serve()
        with django_db_blocker.unblock(), site.connected():
            assert_no_row_is_lost(release)
            admin, item = Visitor(site.url, User.objects.get()), Item.objects.get(name="patterns")
            scored = item.responses.filter(machine_score__isnull=False).first()
            pages = [f"/items/{item.pk}/{page}" for page in ("", "runs/", "scoring/", "scheme/history/")]
            pages += [
                f"/runs/{item.published_run_id}/report/",
                f"/responses/{scored.pk}/",
                f"/imports/{scored.batch_id}/",
            ]
            assert [admin.get(page).status for page in pages] == [200] * len(pages)
            [run] = start_training(items=[item], actor=None, recipe="patterns")
            wait_for_jobs()
            run.refresh_from_db()
            assert "soaks" in [idea["id"] for idea in run.scheme["ideas"]]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_backup_restores(release, tmp_path, django_db_blocker):
    with django_db_blocker.unblock(), Site(tmp_path).connected():
        restore(unpack(release, tmp_path / "backup"))
        assert_no_row_is_lost(release)
        if stored := expected(release).get("totals"):
            sheets = map(released_sheet, Assignment.objects.all())
            assert {grade.student.key: grade.total for sheet in sheets for grade in sheet.grades} == stored
