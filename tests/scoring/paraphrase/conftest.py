import pytest

from scoring.paraphrase.assessor import Assessor
from scoring.paraphrase.lsa import load_space
from scoring.paraphrase.tools import ParaphraseTools, best_paraphrase_tools


@pytest.fixture(scope="session")
def plain():
    """With WordNet alone, so that the project's own mechanisms are what is tested."""
    return Assessor(ParaphraseTools(load_space("")))


@pytest.fixture(scope="session")
def best():
    tools = best_paraphrase_tools("")
    if tools.notices:
        pytest.skip(tools.notices[0])
    return Assessor(tools)


@pytest.fixture(params=["plain", "best"])
def assessor(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setenv("RUBRICATE_ENCODER", "off")
