import re
import subprocess
import sys
from pathlib import Path

import scoring

MANUAL = (Path(__file__).parents[2] / "docs" / "library.md").read_text("utf-8")


def test_the_manuals_example_prints_what_it_says_and_needs_no_django():
    example, printed = re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL)
    check = "import sys; assert 'django' not in sys.modules"
    ran = subprocess.run([sys.executable, "-c", example + check], capture_output=True, text=True, check=True)
    assert ran.stdout == printed


def test_every_public_name_exists_and_is_in_the_manual():
    for name in scoring.__all__:
        assert getattr(scoring, name).__name__ == name
        assert name in MANUAL
