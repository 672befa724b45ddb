"""Projects of any size, for timing only. Each response joins two of the demo's."""

import csv
import io
import random

from msgspec.structs import replace

from authoring.models import Item, Project, Run, User
from authoring.services.demo import FOLDER, demo_items
from authoring.services.new_items import create_item
from authoring.services.publishing import publish
from benchmarks.harness.uploads import import_file
from scoring.formats.responses import read_responses


def add_item(project: Project, number: int, *, scored: int, unscored: int = 0) -> Item:
    demo = list(demo_items().values())
    value = demo[number % len(demo)]
    item = create_item(project=project, value=replace(value, id=f"item {number}", unit=""), actor=None)
    pool = [
        (response.text, response.score)
        for response in read_responses(FOLDER / "responses.csv", demo)
        if response.item == value.id and response.score is not None
    ]
    chance, file = random.Random(f"{project.name} {number}"), io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["id", "item", "response", "score"])
    for row in range(scored + unscored):
        texts, scores = zip(*chance.sample(pool, 2), strict=True)
        writer.writerow([row, item.name, " ".join(texts), max(scores) if row < scored else ""])
    import_file(project=project, data=file.getvalue().encode(), name="responses.csv", actor=None)
    return item


def publish_latest(item: Item, actor: User) -> None:
    publish(run=Run.objects.filter(item=item).latest("pk"), actor=actor, reason="It is a benchmark.")
