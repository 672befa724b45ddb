"""The package as users get it, run outside the checkout. Its dependencies are this environment's."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from authoring.models import Item, Run, User
from authoring.services.publishing import publish
from authoring.services.scorings import start_scoring
from benchmarks.harness.site import ROOT, Site, wait_for_jobs
from benchmarks.harness.visitor import Visitor


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, cwd=Path(sys.prefix).anchor)
    assert result.returncode == 0, result.stdout + result.stderr


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("This copy is not a git repository.")
    return f"git+{ROOT.as_uri()}"


def install(source, folder):
    venv.create(folder, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    (Path(paths["purelib"]) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = Path(paths["scripts"]) / "python"
    run(python, "-m", "pip", "install", "--no-build-isolation", "--no-deps", "--ignore-installed", source)
    run(python, "-c", "import authoring, sys; assert authoring.__file__.startswith(sys.prefix)")
    return str(Path(paths["scripts"]) / "rubricate")


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_starts_trains_and_scores(source, tmp_path, django_db_blocker):
    with Site(tmp_path / "site", RUBRICATE_ENCODER="off") as site:
        site.program = [install(source(tmp_path), tmp_path / "venv")]
        link = site.serve("start", "--demo").printed(r"http://\S+(/join/\S+)")
        head = Visitor(site.url)
        head.post(
            link, {"username": "head", "password1": "puddles dry slowly", "password2": "puddles dry slowly"}
        )
        assert head.get("/static/rubricate.css").status == 200

        with django_db_blocker.unblock(), site.connected():
            item, user = Item.objects.get(name="pond"), User.objects.get()
            page = head.post(f"/items/{item.pk}/train/", {"recipe": "patterns"}).location
            wait_for_jobs()
            assert "QWK" in head.get(head.get(page).location).text
            publish(run=Run.objects.get(), actor=user, reason="It is a test.")
            start_scoring(item=item, actor=user)
            wait_for_jobs()
            assert item.responses.filter(machine_score__isnull=False).count() == 20
