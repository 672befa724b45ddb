"""Warm server time of the workbench and previews, on an ASAP item grown to 2,000 and 20,000 responses."""

import benchmarks.harness  # noqa: F401

# isort: split
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any
from urllib.parse import urlencode

from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from authoring.models import Item, Membership, Project, Response, Role, User
from authoring.services.new_items import create_item
from authoring.services.workbenches import current_scheme, workbench_of
from benchmarks.datasets import data_parser, grown, percentile_95, print_table, read_split
from scoring.patterns.scheme import Scheme
from scoring.text.stopwords import STOP_WORDS

ROUNDS = {2_000: 12, 20_000: 5}
LIMITS = {
    ("Open the workbench", 2_000): 500,
    ("Preview, any edit", 2_000): 200,
    ("Preview, any edit", 20_000): 1_500,
}

Fields = dict[str, Any]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--item", default="2", help="an ASAP item; 2 has the longest responses")
    parser.add_argument("--cpu", action="store_true", help="count processor time, on a busy machine")
    args = parser.parse_args()
    split = read_split(args.data, "asap", "train", [args.item])
    call_command("migrate", verbosity=0)
    user = User.objects.create_user("teacher")
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    times = {}
    for size, rounds in ROUNDS.items():
        project = Project.objects.create(name=str(size))
        Membership.objects.create(project=project, user=user, role=Role.TEACHER)
        item = create_item(project=project, value=split.items[0], actor=None)
        responses = islice(grown(split.responses), size)
        Response.objects.bulk_create(
            Response(item=item, text=text, human_score=score) for text, score in responses
        )
        times[size] = _measure(client, item, rounds, time.process_time if args.cpu else time.perf_counter)
    print_table(
        ["ms", *(f"{size:,}: {figure}" for size in ROUNDS for figure in ("median", "95th percentile"))],
        (
            [
                name,
                *(
                    round(of(times[size][name]))
                    for size in ROUNDS
                    for of in (statistics.median, percentile_95)
                ),
            ]
            for name in times[2_000]
        ),
    )
    if slow := [key for key, limit in LIMITS.items() if percentile_95(times[key[1]][key[0]]) >= limit]:
        raise SystemExit(f"Too slow: {slow}")


def _measure(client: Client, item: Item, rounds: int, clock: Callable[[], float]) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)

    def timed(names: Sequence[str], route: str, query: Fields, posted: Fields | None = None) -> str:
        url, start = f"{reverse(route, args=[item.pk])}?{urlencode(query)}", clock()
        reply = client.get(url) if posted is None else client.post(url, posted)
        for name in names:
            times[name].append(1000 * (clock() - start))
        if reply.status_code != 200:
            raise RuntimeError(f"{url} answered {reply.status_code}.")
        return reply.content.decode()

    workbench_of(item)
    timed([], "scheme", {})
    for turn in range(rounds):
        scheme = current_scheme(item)
        # No edit is previewed twice, so none is answered from memory.
        edits = list(_edits(scheme, turn))
        for name, about, fields in edits:
            if "If you save this" not in timed(
                ["Preview, any edit", f"Preview: {name}"], "scheme_preview", about, fields
            ):
                raise RuntimeError(f"There was no preview of {about} {fields}.")
        timed(["Save"], "scheme_edit", *edits[turn % 4][1:])
        for idea in islice(cycle(scheme.ideas), turn, turn + 3):
            timed(["Open the workbench"], "scheme", {"idea": idea.id})
        timed(["The queue"], "scheme_queue", {"since": 0, "at": turn})
        timed(["Teach from responses"], "scheme_responses", {})
        timed(["Patterns"], "scheme_patterns", {})
        timed(["Try a response"], "scheme_try", {}, {"text": f"{turn}. {scheme.ideas[0].text}"})
    return times


def _edits(scheme: Scheme, turn: int) -> Iterator[tuple[str, Fields, Fields]]:
    idea = scheme.ideas[turn % len(scheme.ideas)]
    words = [word for word in idea.graph.words if not word.function]
    known = STOP_WORDS.union(*(each.matching_forms for each in scheme.classes))
    # The commonest words that the scheme does not use yet, which touch the most responses.
    common = [word for word in scheme.vocabulary if len(word) > 4 and word not in known]
    suggested = [(c.head, a.text) for c in scheme.classes for a in c.alternatives if a.status == "suggested"]
    head, text = suggested[turn % len(suggested)]
    graph = {"idea": idea.id, "wording": 0}
    decide = {"do": "alternative", "word": head}
    yield "accept a word", decide, {"word": words[0].head, "text": common[turn], "decision": "accept"}
    yield "reject a word", decide, {"word": head, "text": text, "decision": "reject"}
    yield "a new idea", {"do": "add-idea"}, {"text": " ".join(common[turn + 20 : turn + 23]), "role": "idea"}
    yield (
        "a regex",
        {"do": "regex"},
        {"regex": rf"\b{common[turn + 30]}\b.*\b{words[0].head}", "idea_of": idea.id},
    )
    yield "the graph", {"do": "word", **graph, "word": min(words, key=lambda word: word.required).id}, {}
    yield "the graph", {"do": "order", **graph}, {"ordered": not idea.graph.ordered, "same_sentence": True}
    rule = {"when_missing": "lacks", "subject": idea.id, "action": "cap", "score": "1"}
    yield "a rule", {"do": "rule"}, rule
    yield "delete an idea", {"do": "delete-idea", "idea": idea.id}, {}


if __name__ == "__main__":
    main()
