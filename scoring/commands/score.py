"""`rubricate score`: a file of responses, with the models' scores added."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from scoring.commands.language_model import add_budget_option, language_model
from scoring.commands.progress import progress_bar
from scoring.errors import InputError
from scoring.formats.responses import read_response_file
from scoring.formats.writing import write_table
from scoring.items import Item, Response, Scale
from scoring.kinds import load_model
from scoring.progress import within
from scoring.screening import find_harm
from scoring.training.consulted_model import ConsultedModel
from scoring.training.folder import entries, model_files
from scoring.training.results import MachineScore, Scorer

_COLUMNS = ("machine_score", "raw_score", "confidence", "flags", "ideas", "contradicted", "doubt")
_NO_MODEL = (None, None, None, "no_model", "", "", "")

Row = tuple[float | str | None, ...]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models", metavar="MODELS", type=Path, help="a folder that `train` wrote, or one model"
    )
    parser.add_argument("responses", metavar="RESPONSES", type=Path, help="human scores in it are never read")
    parser.add_argument("--out", metavar="SCORED", type=Path, required=True, help="a CSV, TSV or XLSX file")
    add_budget_option(parser)


def run(args: argparse.Namespace) -> None:
    load: Callable[[Path], Scorer] = lru_cache(maxsize=1)(_load)
    if args.models.is_file():
        folder, files = args.models.parent, entries(load(args.models), args.models.name)
    else:
        folder, files = args.models, model_files(args.models)
    # Reading needs only what tells the items apart, so that each model is loaded when its turn comes.
    items = [Item(id=item_id, scale=Scale(0, 1), prompt=entry.prompt) for item_id, entry in files.items()]
    file = read_response_file(args.responses, items, scored=False, others=True)
    rows: dict[str, list[int]] = defaultdict(list)
    for row, response in enumerate(file.responses):
        rows[response.item].append(row)
    unknown = [item_id for item_id in rows if item_id not in files]
    if unknown and len(unknown) == len(rows):
        raise InputError(f"{args.models} has no model for item '{unknown[0]}' of {args.responses}.")
    results: list[Row] = [_NO_MODEL] * len(file.responses)
    consulted, done = [""] * len(results), 0
    with language_model(args, folder, file) as consultant, progress_bar() as progress:
        for item_id in sorted(rows.keys() & files.keys(), key=lambda item_id: files[item_id].file):
            model = load(folder / files[item_id].file)
            texts = [file.responses[row].text for row in rows[item_id]]
            report = within(progress, done / len(results), (done + len(texts)) / len(results))
            labels = {idea.id: idea.label for idea in model.scheme(item_id).ideas}
            scores = ConsultedModel(model, consultant).score(item_id, texts, progress=report)
            for row, machine in zip(rows[item_id], scores, strict=True):
                results[row] = _row(machine, labels)
                consulted[row] = f"{part.model}: {part.outcome}" if (part := machine.consulted) else ""
            done += len(texts)
    concerns = _flag_harm(results, file.responses)
    columns: dict[str, Sequence[float | str | None]]
    columns = {name: [r[at] for r in results] for at, name in enumerate(_COLUMNS)}
    write_table(args.out, file.with_results(columns | ({"language_model": consulted} if consultant else {})))
    if concerns:
        print(f"Read first those flagged possible_harm: {concerns:,} of the responses.", file=sys.stderr)
    if unknown:
        print(
            f"Left unscored and flagged no_model: {len(results) - done:,} of {len(results):,} responses, "
            f"such as those to item '{unknown[0]}'.",
            file=sys.stderr,
        )


def _load(path: Path) -> Scorer:
    try:
        return load_model(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} could not be opened: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _flag_harm(results: list[Row], responses: Sequence[Response]) -> int:
    """Whether or not their items have models. Returns how many are flagged."""
    at = _COLUMNS.index("flags")
    rows = [row for row, response in enumerate(responses) if find_harm(response.text)]
    for row in rows:
        flags = "; ".join(filter(None, ("possible_harm", str(results[row][at]))))
        results[row] = (*results[row][:at], flags, *results[row][at + 1 :])
    return len(rows)


def _row(machine: MachineScore, labels: dict[str, str]) -> Row:
    flags = [*(flag.kind for flag in machine.flags), *["review_rule"] * machine.review]
    ideas = (
        "; ".join(labels.get(idea, idea) for idea in ids) for ids in (machine.ideas, machine.contradicted)
    )
    return machine.score, machine.raw_score, machine.confidence, "; ".join(flags), *ideas, machine.doubt
