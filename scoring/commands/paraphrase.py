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
from scoring.paraphrase.tools import best_paraphrase_tools
from scoring.progress import in_parts

_ASSESSED = ("quality", "semantic", "lexical", "syntactic", "verdict", "advice")
_BATCH = 2_000
_FITTING_OVER_MEASURING = 0.2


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
    names = [*_ASSESSED, *Indices.__struct_fields__, *["predicted"] * bool(ratings)]
    experiments, model = None, None
    rows: list[list[Value]] = []
    with progress_bar() as progress:
        progress(0, "Getting the language models ready")
        assessor = Assessor(best_paraphrase_tools(args.corpus))
        batches = [pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH)]
        sizes = [len(rated), _FITTING_OVER_MEASURING * len(rated), *map(len, batches)]
        measuring, fitting, *reports = in_parts(progress, sizes)
        if ratings:
            experiments, model = run_experiments(ratings, assessor.measure(rated, measuring), fitting)
        # In batches, so that only the figures of a long file are held, and not its vectors.
        for batch, report in zip(batches, reports, strict=True):
            measured = assessor.measure(batch, report)
            predicted = (
                [[round(rating, 4)] for rating in model.rate(measured)] if model else [[]] * len(batch)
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
    values = [*(getattr(assessment, name) for name in _ASSESSED), *astuple(assessment.indices)]
    return [value if isinstance(value, str) else round(value, 4) for value in values]


def _making_room(table: Table, names: list[str]) -> Table:
    """A column of people's ratings may be headed as one of ours is. It is kept, as `human_quality`, say."""
    if is_assessed(table):
        return table
    return replace(
        table, header=[f"human_{heading}" if heading in names else heading for heading in table.header]
    )
