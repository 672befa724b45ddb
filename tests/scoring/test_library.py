import re
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

import scoring

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "library.md").read_text("utf-8")


def test_the_manuals_example_prints_what_it_says_and_needs_no_django():
    example, printed = re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL)
    check = "import sys; assert 'django' not in sys.modules"
    ran = subprocess.run([sys.executable, "-c", example + check], capture_output=True, text=True, check=True)
    assert ran.stdout == printed


def test_every_public_name_exists_and_is_in_the_manual():
    for name in scoring.__all__:
        assert getattr(scoring, name).__name__ == name
        assert name in MANUAL


@pytest.mark.parametrize("page", ["architecture.md", "models.md"])
def test_the_code_that_a_page_names_exists(page):
    packages = "|".join(path.stem for path in Path(scoring.__file__).parent.iterdir())
    names = re.findall(
        rf"`(?:scoring\.)?((?:{packages})(?:\.\w+)+)(?<!\.py)(?<!\.pyi)[`(]", (DOCS / page).read_text("utf-8")
    )
    assert names
    assert all(resolve_name(f"scoring.{name}") for name in names)


@pytest.mark.parametrize(
    "name",
    [
        "formats.items.read_items",
        "formats.responses.read_responses",
        "kinds.load_model",
        "kinds.train",
        "text.vectors.clear_vector_cache",
    ],
)
def test_the_longer_names_of_release_0_2_still_work(name):
    assert callable(resolve_name(f"scoring.{name}"))
