import pytest

from authoring.models import Item
from tests.app.files.conftest import bring, download, preview  # noqa: F401
from tests.quizzes import make_class


@pytest.fixture
def items(project, item):
    return [item, Item.objects.create(project=project, name="ice", prompt="Why does ice float?", max_score=4)]


@pytest.fixture
def school_class(project, users):
    return make_class(project, users["teacher"])


@pytest.fixture
def teacher(client_as):
    return client_as("teacher")
