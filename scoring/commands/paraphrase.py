"""`rubricate paraphrase`: a file of sources and responses, with each response's assessment added."""

import argparse
import sys
from pathlib import Path

from msgspec.structs import astuple, replace

from scoring.commands.progress import progress_bar
from scoring.formats.pairs import read_pairs
from scoring.formats.tables import Table, Value
from scoring.formats.writing import write_table
from scoring.paraphrase.assessment import Assessment, Indices
from scoring.paraphrase.assessor import Assessor
from scoring.paraphrase.experiments import run_experiments
from scoring.paraphrase.ratings import is_assessed, read_ratings
from scoring.paraphrase.tables import experiments_text
from scoring.paraphrase.tools import best_tools
from scoring.progress import within

_JUDGED = ("quality", "semantic", "lexical", "syntactic", "verdict", "advice")
_BATCH = 2_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs", metavar="PAIRS", type=Path, help="a table with the columns source and response"
    )
    parser.add_argument("--out", metavar="ASSESSED", type=Path, required=True, help="a CSV, TSV or XLSX file")
    parser.add_argument(
        "--rated", metavar="RATED", type=Path, help="pairs with people's ratings, to learn from"
    )
    parser.add_argument(
        "--corpus", metavar="PATH", help="a textbook, or a folder of them, to add to the LSA space"
    )


def run(args: argparse.Namespace) -> None:
    file = read_pairs(args.pairs, scored=False)
    pairs = [(pair.source, pair.response) for pair in file.pairs]
    ratings = read_ratings(args.rated) if args.rated else None
    rated = ratings.pairs if ratings else []
    names = [*_JUDGED, *Indices.__struct_fields__, *["predicted"] * bool(ratings)]
    experiments, predictor = None, None
    rows: list[list[Value]] = []
    with progress_bar() as progress:
        progress(0, "Getting the language models ready")
        assessor = Assessor(best_tools(args.corpus))
        learning = 1.2 * len(rated) / (1.2 * len(rated) + len(pairs) or 1)
        if ratings:
            measured = assessor.measure(rated, within(progress, 0, learning / 1.2))
            experiments, predictor = run_experiments(
                ratings, measured, within(progress, learning / 1.2, learning)
            )
        # In batches, so that only the figures of a long file are held, and not its vectors.
        for start in range(0, len(pairs), _BATCH):
            batch = pairs[start : start + _BATCH]
            report = within(
                within(progress, learning, 1), start / len(pairs), (start + len(batch)) / len(pairs)
            )
            measured = assessor.measure(batch, report)
            predicted = (
                [[round(rating, 4)] for rating in predictor.rate(measured)]
                if predictor
                else [[]] * len(batch)
            )
            rows += [
                [*_cells(each.assessment), *more] for each, more in zip(measured, predicted, strict=True)
            ]
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    write_table(args.out, _making_room(file.table, names).with_columns(columns))
    for notice in assessor.tools.notices:
        print(notice, file=sys.stderr)
    if experiments:
        print(experiments_text(experiments))


def _cells(assessment: Assessment) -> list[Value]:
    values = [*(getattr(assessment, name) for name in _JUDGED), *astuple(assessment.indices)]
    return [value if isinstance(value, str) else round(value, 4) for value in values]


def _making_room(table: Table, names: list[str]) -> Table:
    """A column of people's ratings may be headed as one of ours is. It is kept, as `human_quality`, say."""
    if is_assessed(table):
        return table
    return replace(
        table, header=[f"human_{heading}" if heading in names else heading for heading in table.header]
    )
