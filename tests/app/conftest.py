"""Signed-in clients, a way to run jobs without a worker, and an app in which nothing is left to chance."""

import random
from concurrent.futures import wait

import pytest
from django.test import Client

from authoring.jobs.claim import Claim
from authoring.jobs.running import run_job
from authoring.models import Job
from authoring.services import classrooms, preloading, student_models, workbenches
from authoring.services.background import in_thread
from tests.projects import demo_item, item, project, users  # noqa: F401


@pytest.fixture
def database(db):
    pass


@pytest.fixture(autouse=True)
def preloaded(monkeypatch):
    """The kinds of item whose tools pages have asked for. No thread loads them during later tests."""
    monkeypatch.setattr(preloading, "_started", {})
    monkeypatch.setattr(preloading, "in_thread", lambda work: work)
    return preloading._started


@pytest.fixture(autouse=True)
def seeded(request, monkeypatch):
    """A test has the same tokens and blind samples in every run, so no token spells a word only in some."""
    random.seed(f"{request.path.name} {request.node.name}")
    monkeypatch.setattr(
        random, "_urandom", random.Random(random.random()).randbytes
    )  # The source of `secrets`.


@pytest.fixture(autouse=True, scope="module")
def nothing_loaded():
    """Which files a worker has run before this one differs from run to run, so none leaves it a model."""
    student_models._ready.clear()
    classrooms._full.clear()
    classrooms._quick.clear()
    workbenches._encoder.cache_clear()


@pytest.fixture(autouse=True)
def background_work(monkeypatch):
    """A page that would wait a moment for a thread waits until it ends, and no thread outlives its test.

    A test of a page that does not wait sets that page's patience to 0.
    """
    started = []

    def noted(work):
        started.append(future := in_thread(work))
        return future

    def finished(work):
        wait([future := in_thread(work)])
        return future

    def wait_it_out(futures, seconds=None):
        return wait(futures, 0 if seconds == 0 else None)

    for module in (student_models, workbenches):
        monkeypatch.setattr(module, "in_thread", noted)
        monkeypatch.setattr(module, "wait", wait_it_out)
    # Grading's full reading is there when a page first asks.
    monkeypatch.setattr(classrooms, "in_thread", finished)
    yield
    wait(started)


@pytest.fixture
def client_as(users):
    """`client_as("teacher")` is a signed-in client, and `client_as(None)` a visitor."""

    def sign_in(name):
        client = Client()
        if name:
            client.force_login(users[name], "django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture
def run_jobs(db):
    """Runs the queued jobs here, and those that they queue. A failure is an error unless allowed."""

    def run(*, allow_failure=False):
        ran = []
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
            run_job(Claim.take(job.pk, "tests"))
            ran.append(Job.objects.filter(pk=job.pk).first() or job)
            assert allow_failure or ran[-1].state != Job.State.FAILED, ran[-1].error
        return ran

    return run
