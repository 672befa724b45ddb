"""A project with a member of each role, an outsider, and a way to run jobs without a worker."""

import pytest
from django.test import Client

from authoring.jobs.claim import Claim
from authoring.jobs.running import run_job
from authoring.models import Item, Job, Membership, Project, Role, User
from authoring.services.demo import demo_items, load_demo_item


@pytest.fixture
def project(db):
    return Project.objects.create(name="Year 8 science")


@pytest.fixture
def users(project):
    """By name: admin, developer, teacher, reviewer, and an outsider who runs a project of her own."""
    users = {name: User.objects.create_user(name) for name in (*Role.values, "outsider")}
    Membership.objects.bulk_create(
        Membership(project=project, user=users[role], role=role) for role in Role.values
    )
    elsewhere = Project.objects.create(name="Another school")
    Membership.objects.create(project=elsewhere, user=users["outsider"], role=Role.ADMIN)
    return users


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
def item(project):
    """A small item with no responses."""
    return Item.objects.create(
        project=project,
        name="puddle",
        prompt="A puddle is gone by noon on a sunny day. Explain what happened to the water.",
        rubric="Key ideas:\n- The sun heats the water.\n- The water evaporates into the air.",
        max_score=2,
    )


@pytest.fixture
def demo_item(project):
    """The demo's item about condensation, with its scored and unscored responses."""
    return load_demo_item(project, demo_items()["condensation"])


@pytest.fixture
def run_jobs(db):
    """Runs the queued jobs in this process, and those that they queue. A failure is an error unless allowed."""

    def run(*, allow_failure=False):
        ran = []
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
            run_job(Claim.take(job.pk, "tests"))
            ran.append(Job.objects.filter(pk=job.pk).first() or job)
            assert allow_failure or ran[-1].state != Job.State.FAILED, ran[-1].error
        return ran

    return run
