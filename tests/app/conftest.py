"""Signed-in clients, and a way to run jobs without a worker."""

from concurrent.futures import wait

import pytest
from django.test import Client

from authoring.jobs.claim import Claim
from authoring.jobs.running import run_job
from authoring.models import Job
from authoring.services import classrooms, preloading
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
def read_at_once(monkeypatch):
    """Grading's full reading is there when a page first asks, and no thread outlives its test."""

    def finished(work):
        wait([future := in_thread(work)])
        return future

    monkeypatch.setattr(classrooms, "in_thread", finished)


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
