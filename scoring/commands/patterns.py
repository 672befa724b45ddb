"""`rubricate patterns`: each item's scheme, to read or as JSON."""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from scoring.commands.inputs import add_inputs, read_inputs
from scoring.commands.progress import progress_bar
from scoring.items import Item, Response
from scoring.patterns.printing import class_regex, pattern_in_words, to_regex
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import Idea, Pattern, Scheme
from scoring.patterns.suggest import suggest


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--json", action="store_true", help="print everything, with graphs and every regex")


def run(args: argparse.Namespace) -> None:
    inputs = read_inputs(args)
    responses: dict[str, list[Response]] = defaultdict(list)
    for response in inputs.responses:
        responses[response.item].append(response)
    schemes = {}
    with progress_bar() as progress:
        for done, item in enumerate(inputs.items):
            progress(done / len(inputs.items), f"Reading item {item.id}")
            schemes[item] = suggest(item, responses[item.id], inputs.edits.get(item.id, ()), mined=True)
    if args.json:
        print(
            msgspec.json.format(
                msgspec.json.encode({"items": [_data(*pair) for pair in schemes.items()]})
            ).decode()
        )
    else:
        print("\n\n".join("\n".join(_lines(item, scheme)) for item, scheme in schemes.items()))


def _data(item: Item, scheme: Scheme) -> dict[str, object]:
    fields = msgspec.structs.asdict
    return {
        "item": item.id,
        "ideas": scheme.ideas,
        "classes": [fields(each) | {"regex": class_regex(each)} for each in scheme.classes],
        "patterns": [
            fields(pattern) | {"words": pattern_in_words(pattern), "regex": to_regex(pattern, scheme.classes)}
            for pattern in Reader(scheme).patterns
        ],
        "groups": scheme.groups,
        "marking": scheme.marking,
        "rules": scheme.rules,
    }


def _lines(item: Item, scheme: Scheme) -> Iterator[str]:
    yield f"Item {item.id}, scored {item.scale}"
    if not scheme.ideas:
        yield "  No key ideas: the rubric names no content. Give some scored responses to draw them from."
    patterns = Reader(scheme).patterns
    for idea in scheme.ideas:
        yield from _idea_lines(idea, scheme)
        yield from (line for p in patterns if p.idea == idea.id for line in _pattern_lines(p, scheme))
    if loose := [pattern for pattern in patterns if not pattern.idea]:
        yield "\nOther patterns"
        yield from (line for pattern in loose for line in _pattern_lines(pattern, scheme))
    yield "\nWord classes"
    for each in scheme.classes:
        notes = (f"{a.text} ({a.reason if a.status == 'suggested' else a.status})" for a in each.alternatives)
        yield f"  {each.head}: {', '.join(notes)}" if each.alternatives else f"  {each.head}"
    yield "\nMarking table"
    yield from (f"  {group.name}: counts up to {group.cap:g}" for group in scheme.groups)
    yield from (f"  points {band.points:g} or more: score {band.score:g}" for band in scheme.marking)
    yield from (f"  Rule: {rule.name}" for rule in scheme.rules)


def _idea_lines(idea: Idea, scheme: Scheme) -> Iterator[str]:
    group = "".join(f"; {group.name}" for group in scheme.groups if group.id == idea.group)
    kind = "Misconception" if idea.misconception else "Key idea"
    yield f"\n{kind}: {idea.label} (worth {idea.points:g}{group})"
    for graph in idea.graphs:
        names = {vertex.id: f"{vertex.text} [{vertex.tag}]" for vertex in graph.vertices}
        edges = [f"{names[edge.source]} → {names[edge.target]}" for edge in graph.edges]
        yield f"  graph    {'; '.join(edges or names.values())}"


def _pattern_lines(pattern: Pattern, scheme: Scheme) -> Iterator[str]:
    label = "found by" if pattern.kind == "idea" else pattern.kind
    yield f"  {label:9}{pattern_in_words(pattern)}{' (lowers the score)' if pattern.lowers else ''}"
    if pattern.kind == "idea":
        yield f"  regex    {to_regex(pattern, scheme.classes)}"
