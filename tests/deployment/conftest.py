"""Real sites of both set-ups. A test that breaks one leaves it running again."""

from contextlib import ExitStack, contextmanager
from functools import cache

import pytest

from authoring.models import Job, Run
from authoring.services.publishing import publish
from benchmarks.harness.servers import find_postgresql, find_redis
from benchmarks.harness.setups import running
from benchmarks.harness.site import wait_for, wait_for_jobs
from benchmarks.harness.visitor import Visitor
from tests.deployment.classroom import add_responses, train
from tests.deployment.gates import gate_variables
from tests.programs import NO_PRETRAINED_MODELS, needed
from tests.projects import item, project, users  # noqa: F401


@pytest.fixture(scope="package")
def shared_site(tmp_path_factory):
    @cache
    def start(setup):
        folder = tmp_path_factory.mktemp(setup)
        variables = gate_variables(folder) | NO_PRETRAINED_MODELS | {"RUBRICATE_JOB_TIMEOUT": "12"}
        return sites.enter_context(running(setup, folder, **variables))

    with ExitStack() as sites:
        yield start


@pytest.fixture(params=["embedded", "district"])
def site(request, shared_site):
    if request.param == "district":
        needed(find_postgresql(), "PostgreSQL")
        needed(find_redis(), "Redis")
    return shared_site(request.param)


@pytest.fixture
def database(site, django_db_blocker):
    with django_db_blocker.unblock(), site.connected():
        yield
        print(*(process.output[-2000:] for process in site.processes[-4:]), sep="\n")  # Shown on a failure.
        try:
            wait_for_jobs()
        finally:
            # One job that never ends must not make every later test wait for it.
            Job.objects.filter(state__in=Job.ACTIVE).update(state=Job.State.FAILED)


@pytest.fixture
def gate(site):
    """Holds jobs at a point such as 'train-commit'. The value waits until an attempt has got there."""

    @contextmanager
    def shut(name):
        # A job that came just as an earlier test's gate was opened may have said so since.
        for stale in site.folder.glob(f"{name}.attempt*"):
            stale.unlink()
        (site.folder / name).touch()
        try:
            yield lambda attempt=1: wait_for((site.folder / f"{name}.attempt{attempt}").exists, name)
        finally:
            (site.folder / name).unlink(missing_ok=True)

    return shut


@pytest.fixture
def admin(site, users):
    return Visitor(site.url, users["admin"])


@pytest.fixture
def published(item, users):
    """An item with scored and unscored responses, and a model that the site's own worker trained."""
    add_responses(item)
    run = train(item)
    wait_for_jobs()
    publish(run=Run.objects.get(pk=run.pk), actor=users["admin"], reason="It is a test.")
    item.refresh_from_db()
    return item
