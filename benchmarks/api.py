"""How long one response takes to be scored through the HTTP API, with its evidence, warm.

    python -m benchmarks.api DATA_FOLDER [--item ID]

The default recipe is trained on all of an ASAP item's training responses. Each call sends another response
of the test file over a new loopback connection, and is timed by the caller.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import benchmarks.harness  # noqa: F401

# isort: split
import psutil

from authoring.models import Membership, Project, Role, User
from authoring.services.imports.running import import_table
from authoring.services.new_items import create_item
from authoring.services.publishing import publish
from authoring.services.tokens import create_token
from authoring.services.training import start_training
from benchmarks.datasets import data_parser, print_table, read_split
from benchmarks.harness.setups import running
from benchmarks.harness.site import wait_for_jobs
from benchmarks.harness.visitor import Visitor
from scoring.formats.tables import read_table

WARM_UP = 20


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--item", default="1")
    args = parser.parse_args()
    test = read_split(args.data, "asap", "test", [args.item])
    with tempfile.TemporaryDirectory() as folder, running("embedded", Path(folder)) as site, site.connected():
        user, project = User.objects.create_user("admin"), Project.objects.create(name="API")
        Membership.objects.create(project=project, user=user, role=Role.ADMIN)
        item = create_item(project=project, value=test.items[0], actor=user)
        import_table(project=project, table=read_table(args.data / "asap/train.csv"), actor=user, item=item)
        (run,) = start_training(items=[item], actor=user)
        wait_for_jobs(900)
        run.refresh_from_db()
        publish(run=run, actor=user, reason="To time it.")
        token = create_token(project=project, name="benchmark", role=Role.TEACHER, actor=user)
        program = Visitor(site.url)

        def milliseconds(route: str, body: object) -> float:
            start = time.perf_counter()
            path, sent = f"/api/v1/items/{item.pk}/{route}", json.dumps(body).encode()
            reply = program.send(path, sent, "application/json", Authorization=f"Bearer {token}")
            if reply.status != 200:
                raise RuntimeError(reply.text)
            return (time.perf_counter() - start) * 1000

        texts = [response.text for response in test.responses]
        for text in texts[:WARM_UP]:
            milliseconds("score", {"text": text})
        server = psutil.Process(site.web.pid)
        before = sum(server.cpu_times()[:2])
        single = [milliseconds("score", {"text": text}) for text in texts[WARM_UP:]]
        worked = (sum(server.cpu_times()[:2]) - before) * 1000 / len(single)
        batch = milliseconds("score-batch", {"texts": texts[:200]}) / len(texts[:200])
    figures = (statistics.median(single), statistics.quantiles(single, n=20)[-1], worked, batch)
    print_table(
        [
            "Item",
            "Recipe",
            "Calls",
            "Median ms",
            "95th percentile ms",
            "Server CPU ms",
            "In a batch of 200, ms each",
        ],
        [[args.item, run.recipe, len(single), *(f"{figure:.1f}" for figure in figures)]],
    )


if __name__ == "__main__":
    main()
