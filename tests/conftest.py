"""How the tests are ordered and shared between workers, and what makes one run of them like the next."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
# Hypothesis would also draw the constants of whichever modules a worker's earlier tests have imported.
providers.is_local_module_file = lambda path: False

# The order of a set of strings, in the workers and in every process that a test starts.
os.environ.setdefault("PYTHONHASHSEED", "0")

# Python's default of 700 has it search the libraries' many objects again and again.
gc.set_threshold(20_000)

SLOWEST_FIRST = ["browser", "deployment", "app", "scoring"]


def _folder(test):
    return test.nodeid.removeprefix("tests/").partition("/")[0]


def _shares_a_site(test):
    return "shared_site" in test.fixturenames


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """A shared site starts in one worker only. Quick files come last, so that the workers end together."""
    for test in items:
        group = _folder(test) if _shares_a_site(test) else test.nodeid.partition("::")[0]
        test.add_marker(pytest.mark.xdist_group(group))
    yield
    rank = {folder: at for at, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda test: (not _shares_a_site(test), rank.get(_folder(test), len(rank))))
