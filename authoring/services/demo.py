"""The demo project."""

from pathlib import Path

from django.db import transaction

from authoring.models import AuditEntry, Item, Membership, Project, Role, User
from authoring.services.imports.running import import_table
from authoring.services.new_items import create_item
from scoring import items
from scoring.formats import read_items, read_table

DELETED = "Deleted the demo project"
FOLDER = Path(__file__).parents[1] / "demo"
DESCRIPTION = (
    "Three science items to try things on. The responses are model-written and model-labelled, "
    "so the figures here say nothing about accuracy."
)


def demo_items() -> dict[str, items.Item]:
    return {item.id: item for item in read_items(FOLDER / "items.csv")}


@transaction.atomic
def load_demo() -> None:
    """Make the demo project, unless there is one or it was deleted. Site admins are its admins."""
    if Project.objects.filter(is_demo=True).exists() or AuditEntry.objects.filter(action=DELETED).exists():
        return
    project = Project.objects.create(name="Demo: science", description=DESCRIPTION, is_demo=True)
    for user in User.objects.filter(is_superuser=True):
        Membership.objects.create(project=project, user=user, role=Role.ADMIN)
    for value in demo_items().values():
        load_demo_item(project, value)


def load_demo_item(project: Project, value: items.Item) -> Item:
    item = create_item(project=project, value=value, actor=None)
    import_table(project=project, table=read_table(FOLDER / "responses.csv"), actor=None, item=item)
    return item
