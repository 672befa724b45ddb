"""`rubricate evaluate`: a report for each item of a file that has human and machine scores."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from scoring.commands.zeros import add_zeros_option, mention_doubtful_zeros
from scoring.errors import InputError
from scoring.evaluation.agreement import mean_qwk
from scoring.evaluation.report import evaluate, report_json
from scoring.evaluation.results import Report
from scoring.evaluation.scales import infer_scale
from scoring.evaluation.wording import report_text
from scoring.formats.items import read_items
from scoring.formats.responses import ResponseFile, read_response_file
from scoring.items import Scale

T = TypeVar("T")

# Halves, thirds and quarters are scores that somebody meant. Finer ones are estimates that nobody rounded.
_MOST_PARTS_OF_A_STEP = 4.5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "scored",
        metavar="SCORED",
        type=Path,
        help="responses that the model did not learn from, with the columns score and machine_score",
    )
    parser.add_argument("--items", type=Path, help="take each item's scale from here, not from the scores")
    parser.add_argument("--json", action="store_true", help="print the reports as report.json has them")
    add_zeros_option(parser)


def run(args: argparse.Namespace) -> None:
    items = read_items(args.items) if args.items else None
    file = read_response_file(args.scored, items, texts=False, zeros_are_scores=args.zeros_are_scores)
    mention_doubtful_zeros(file)
    reports = evaluate_file(file, {item.id: item.scale for item in items or ()})
    if args.json:
        print(report_json(reports).decode(), end="")
        return
    print("\n\n".join(report_text(item, report) for item, report in reports.items()))
    kappas = [report.qwk for report in reports.values() if report.qwk is not None]
    if len(kappas) > 1:
        plain = sum(kappas) / len(kappas)
        print(f"\nMean QWK of {len(kappas)} items: {mean_qwk(kappas):.3f} (plain mean {plain:.3f})")


def evaluate_file(file: ResponseFile, scales: dict[str, Scale]) -> dict[str, Report]:
    human = [response.score for response in file.responses]
    machine = file.results("machine_score")
    second = [response.score2 for response in file.responses]
    raw, confidence = (
        file.results(name) if file.has_results(name) else () for name in ("raw_score", "confidence")
    )
    flagged = [bool(cell.strip()) for cell in file.result_texts("flags")] if file.has_results("flags") else ()
    groups = file.groups

    compared: dict[str, list[int]] = defaultdict(list)
    totals: dict[str, int] = defaultdict(int)
    for row, response in enumerate(file.responses):
        totals[response.item] += 1
        if human[row] is not None and machine[row] is not None:
            compared[response.item].append(row)
    if not compared:
        raise InputError(f"No row of {file.table.name} has both a human 'score' and a 'machine_score'.")

    reports = {}
    for item, total in totals.items():
        rows = compared[item]
        people, model = _whole(human, rows) or [], _whole(machine, rows) or []
        notices = []
        if len(rows) < total:
            notices.append(
                f"Left out for lack of a human or machine score: {total - len(rows):,} of {total:,}."
            )
        if (scale := scales.get(item)) is None:
            scale = _scale(item, people, model)
            if rows:
                notices.append(f"The scale is taken from the scores: {scale} in steps of {scale.step:g}.")
        elif outside := [row for row, score in zip(rows, model, strict=True) if score not in scale]:
            raise InputError(
                f"Response '{file.responses[outside[0]].id}' has the machine score {machine[outside[0]]:g}, "
                f"but item '{item}' is scored {scale}."
            )
        elif between := sum(not scale.is_point(score) for score in model):
            scale, how = _finer(scale, model)
            notices.append(f"{between:,} of the machine scores lie between the item's points, so {how}.")
        if between := sum(not scale.is_point(score) for score in people):
            notices.append(
                f"{between:,} of the human scores lie between two points, as a mean of raters does. "
                "QWK and the counts take each at its nearest point, and halfway rounds up."
            )
        reports[item] = evaluate(
            scale,
            people,
            model,
            raw=_whole(raw, rows),
            second=[second[row] for row in rows],
            groups={column: [values[row] for row in rows] for column, values in groups.items()},
            confidence=_whole(confidence, rows),
            flagged=_whole(flagged, rows),
            notices=notices,
        )
    return reports


def _whole(column: Sequence[T | None], rows: list[int]) -> list[T] | None:
    """These rows of a column, or None if the column is absent or one of them is blank."""
    values = [value for row in rows if column and (value := column[row]) is not None]
    return values if len(values) == len(rows) else None


def _scale(item: str, human: list[float], machine: list[float]) -> Scale:
    try:
        return infer_scale(set(human), set(machine)) if human else Scale(0, 1)
    except InputError as error:
        raise InputError(f"The scores of item '{item}' fit no scale. Give its scale with --items.") from error


def _finer(scale: Scale, machine: list[float]) -> tuple[Scale, str]:
    """A scale on which no machine score need be rounded, if there is one, and what to tell the reader."""
    with suppress(InputError):
        finer = infer_scale(scale.points, {*machine, *scale.points})
        if scale.step / finer.step <= _MOST_PARTS_OF_A_STEP:
            return finer, f"they are compared in steps of {finer.step:g}, and none is rounded"
    return scale, "QWK and the counts take each at its nearest point"
