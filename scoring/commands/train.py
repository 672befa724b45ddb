"""`rubricate train`: a model for each item, with a cross-validated report."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from scoring.commands.inputs import add_inputs, read_inputs
from scoring.commands.language_model import add_budget_option, language_model
from scoring.commands.progress import progress_bar
from scoring.estimators.outlines import DEFAULT_RECIPE
from scoring.estimators.recipes import RECIPES, Recipe, recipe_named
from scoring.evaluation.agreement import mean_qwk
from scoring.evaluation.data_check import check_data
from scoring.evaluation.report import evaluate
from scoring.evaluation.results import Report
from scoring.items import Item, Response
from scoring.kinds import train
from scoring.training.cross_validation import responses_by_item
from scoring.training.folder import prepare_folder, save_models
from scoring.training.results import Training

_MOST_PROBLEMS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", metavar="MODELS", type=Path, required=True, help="the folder to write to")
    parser.add_argument(
        "--recipe",
        metavar="NAME",
        default=DEFAULT_RECIPE,
        help=f"{', '.join(RECIPES)} (default: %(default)s)",
    )
    parser.add_argument("--per-unit", action="store_true", help="make one model for all the items of a unit")
    add_budget_option(parser)


def run(args: argparse.Namespace) -> None:
    recipe = recipe_named(args.recipe)
    inputs = read_inputs(args)
    prepare_folder(args.out)
    _print_forecasts(recipe, inputs.items, inputs.responses)
    with language_model(args, args.out, inputs.file) as consultant, progress_bar() as progress:
        training = train(
            inputs.items,
            inputs.responses,
            recipe=recipe.name,
            edits=inputs.edits,
            per_unit=args.per_unit,
            consultant=consultant,
            progress=progress,
        )
    reports = _reports(training, inputs.responses, inputs.groups)
    save_models(args.out, training, reports)
    for notice in training.notices:
        print(notice, file=sys.stderr)
    for item_id, trained in training.items.items():
        for notice in trained.notices:
            print(f"Item '{item_id}': {notice}", file=sys.stderr)
    _print_problems(inputs.items, inputs.responses)
    _print(reports)
    print(f"The models and report.json are in {args.out}.")


def _print_forecasts(recipe: Recipe, items: Sequence[Item], responses: Sequence[Response]) -> None:
    for item_id, own in responses_by_item(items, responses).items():
        lengths = [len(response.text) for response in own if response.score is not None]
        if recipe.seconds(len(lengths), sum(lengths)):
            print(f"Item '{item_id}': {recipe.forecast(len(lengths), sum(lengths))}", file=sys.stderr)


def _reports(
    training: Training, responses: Sequence[Response], groups: dict[str, list[str]]
) -> dict[str, Report]:
    place = {(response.item, response.id): row for row, response in enumerate(responses)}
    reports = {}
    for item_id, trained in training.items.items():
        rows = [place[item_id, held.response] for held in trained.held_out]
        machine = [held.machine for held in trained.held_out]
        reports[item_id] = evaluate(
            trained.model.item(item_id).scale,
            [score for row in rows if (score := responses[row].score) is not None],
            [each.score for each in machine],
            raw=[each.raw_score for each in machine],
            second=[responses[row].score2 for row in rows],
            groups={column: [values[row] for row in rows] for column, values in groups.items()},
            confidence=[each.confidence for each in machine],
            flagged=[bool(each.flags) or each.review for each in machine],
            notices=training.notices + trained.notices,
        )
        if trained.trial:
            reports[item_id] = replace(reports[item_id], language_model=trained.trial.effect())
    return reports


def _print_problems(items: Sequence[Item], responses: Sequence[Response]) -> None:
    by_item = responses_by_item(items, responses)
    problems = [
        f"Item '{item.id}': {problem}"
        for item in items
        for problem in check_data(item.scale, by_item[item.id]).problems
    ]
    for problem in problems[:_MOST_PROBLEMS]:
        print(problem)
    if len(problems) > _MOST_PROBLEMS:
        print(f"The check of the data found {len(problems) - _MOST_PROBLEMS} more such problems.")


def _print(reports: dict[str, Report]) -> None:
    width = max(map(len, ["item", *reports]))
    print(f"{'item':{width}}  scored  {'QWK (95% interval)':21}  verdict")
    for item_id, report in reports.items():
        figure = "none" if report.qwk is None else f"{report.qwk:.3f}"
        if report.qwk_low is not None and report.qwk_high is not None:
            figure += f" ({report.qwk_low:.2f} to {report.qwk_high:.2f})"
        print(f"{item_id:{width}}  {report.n:6,}  {figure:21}  {report.verdict_name}")
    for item_id, report in reports.items():
        if report.language_model:
            print(f"Item '{item_id}': {report.language_model.summary}")
    if len(reports) > 1 and (mean := mean_qwk(report.qwk for report in reports.values())) is not None:
        print(f"Mean cross-validated QWK: {mean:.3f}")
