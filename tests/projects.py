"""A project with a member of each role, and an outsider. Each folder of tests supplies the `database`."""

import pytest

from authoring.models import Item, Job, Membership, Project, Role, User
from authoring.services.concerns import second_look
from authoring.services.demo import demo_items, load_demo_item


@pytest.fixture
def project(database):
    return Project.objects.create(name="Year 8 science")


@pytest.fixture
def users(project):
    """By name: admin, developer, teacher, reviewer, and an outsider who runs a project of her own."""
    users = {name: User.objects.get_or_create(username=name)[0] for name in (*Role.values, "outsider")}
    Membership.objects.bulk_create(
        Membership(project=project, user=users[role], role=role) for role in Role.values
    )
    elsewhere = Project.objects.create(name="Another school")
    Membership.objects.create(project=elsewhere, user=users["outsider"], role=Role.ADMIN)
    return users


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
    item = load_demo_item(project, demo_items()["condensation"])
    # Tests count the jobs that they start themselves.
    Job.objects.filter(kind=second_look.name).delete()
    return item
