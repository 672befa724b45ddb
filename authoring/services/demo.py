"""The demo project."""

from pathlib import Path

from django.db import transaction

from authoring.models import HumanScore, Item, Membership, Project, Response, Role, User
from authoring.services.scores import add_human_scores
from scoring import items
from scoring.formats.items import read_items
from scoring.formats.responses import read_response_file

FOLDER = Path(__file__).parents[1] / "demo"
DESCRIPTION = (
    "Three science items to try things on. The responses are model-written and model-labelled, "
    "so the figures here say nothing about accuracy."
)


def demo_items() -> dict[str, items.Item]:
    return {item.id: item for item in read_items(FOLDER / "items.csv")}


@transaction.atomic
def load_demo() -> None:
    """Make the demo project, unless there is one. Site admins are its admins."""
    if Project.objects.filter(is_demo=True).exists():
        return
    project = Project.objects.create(name="Demo: science", description=DESCRIPTION, is_demo=True)
    for user in User.objects.filter(is_superuser=True):
        Membership.objects.create(project=project, user=user, role=Role.ADMIN)
    for value in demo_items().values():
        load_demo_item(project, value)


def load_demo_item(project: Project, value: items.Item) -> Item:
    item = Item.objects.create(
        project=project,
        name=value.id,
        prompt=value.prompt,
        stimulus=value.stimulus,
        rubric=value.rubric,
        min_score=value.scale.minimum,
        max_score=value.scale.maximum,
        step=value.scale.step,
    )
    file = read_response_file(FOLDER / "responses.csv", [value], others=True)
    scores = []
    for index, given in enumerate(file.responses):
        if given.item == value.id:
            groups = {name: column[index] for name, column in file.groups.items()}
            response = Response.objects.create(item=item, key=given.id, text=given.text, groups=groups)
            scores += [
                HumanScore(response=response, rater=rater, score=score, source=HumanScore.Source.IMPORT)
                for rater, score in enumerate((given.score, given.score2), start=1)
                if score is not None
            ]
    add_human_scores(scores)
    return item
