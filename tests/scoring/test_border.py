"""What the packages offer the app, and that the app may reach no further."""

import os
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[2]
STUBS = sorted((ROOT / "scoring").rglob("__init__.pyi"))
CONTRACT = next(
    contract
    for contract in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    if contract.get("id") == "border"
)


@pytest.mark.parametrize("name", [".".join(stub.parent.relative_to(ROOT).parts) for stub in STUBS])
def test_every_name_that_a_package_offers_loads_and_no_module_hides_it(name):
    package = import_module(name)
    modules = {path.stem for path in Path(package.__file__).parent.iterdir()}
    assert not modules.intersection(package.__all__)
    assert not any(isinstance(getattr(package, each), ModuleType) for each in package.__all__)


def test_the_app_may_import_at_most_fifteen_modules_and_only_tops():
    allowed = {"scoring", *(line.split(" -> ")[1] for line in CONTRACT["ignored_imports"])}
    assert len(allowed) <= 15
    assert all(name.count(".") <= 1 and "*" not in name for name in allowed)


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("from scoring.formats import read_table", True),
        ("from scoring.formats.tables import read_table", False),
        ("from scoring.formats import tables", False),
        ("def later(): import scoring.features", False),
    ],
)
def test_the_contract_breaks_on_an_import_past_the_border(tmp_path, line, is_kept):
    for package in ("authoring", "authoring/views", "scoring", "scoring/formats", "scoring/features"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").touch()
    (tmp_path / "scoring/formats/tables.py").touch()
    (tmp_path / "authoring/views/page.py").write_text(line)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    program = "from importlinter.cli import lint_imports_command as run; run()"
    command = [sys.executable, "-c", program, "--contract", "border", "--no-cache"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, env=os.environ | {"PYTHONUTF8": "1"})
    assert (b"1 kept, 0 broken" if is_kept else b"0 kept, 1 broken") in ran.stdout
