"""A report's figures with their names and meanings, for the page and the terminal alike."""

from msgspec import Struct

from scoring.evaluation.results import Report

# Field, name, format, meaning.
_FIGURES = (
    ("qwk", "QWK", ".3f", "Agreement beyond chance, where big misses count most. 1 is perfect."),
    ("exact", "Exact agreement", ".1%", "The same score as the person."),
    ("adjacent", "Adjacent agreement", ".1%", "At most one step from the person's score."),
    ("kappa", "Kappa", ".3f", "Agreement beyond chance, where every miss counts the same."),
    ("r", "Correlation (r)", ".3f", "How closely the two scores rise and fall together."),
    ("rmse", "RMSE", ".3f", "The typical size of a miss, in points."),
    ("smd", "SMD", "+z.3f", "How much higher the model scores on average, in standard deviations."),
    ("raw_r", "Raw score r", ".3f", "The correlation before scores are rounded to the scale."),
    ("raw_rmse", "Raw score RMSE", ".3f", "The typical miss before scores are rounded to the scale."),
    ("prmse", "PRMSE", ".3f", "The share of true score differences explained, allowing for raters' errors."),
)


class Figure(Struct, frozen=True, kw_only=True):
    name: str
    value: str
    """Empty where the figure is undefined."""
    raters: str
    """The same figure between the two raters, if there is one."""
    note: str
    """What the figure means, or why it is undefined."""


def report_figures(report: Report) -> list[Figure]:
    return [
        Figure(
            name=name,
            value=_formatted(getattr(report, field), style),
            raters=_formatted(getattr(report.raters, field, None), style),
            note=report.undefined.get(field, meaning),
        )
        for field, name, style, meaning in _FIGURES
    ]


def report_text(item: str, report: Report) -> str:
    marks = {True: "pass", False: "FAIL", None: "-"}
    lines = [f"Item {item}: {report.verdict_name}", report.summary, *report.notices, ""]
    lines += [f"  {marks[check.passed]:<5} {check.name}. {check.finding}" for check in report.checks]
    lines += ["", f"  {'':<20}{'Model':>9}{'Raters' if report.raters else '':>9}"]
    for figure in report_figures(report):
        value = f"{figure.value:>9}{figure.raters:>9}" if figure.value else f"undefined. {figure.note}"
        lines.append(f"  {figure.name:<20}{value}")

    used = report.used_scores
    lines += ["", "  Human scores down, machine scores across"]
    lines.append(_row("", *(f"{report.scores[at].score:g}" for at in used), "Total", "Recall"))
    for at in used:
        row = report.scores[at]
        counts = (report.confusion[at][column] for column in used)
        lines.append(_row(f"{row.score:g}", *counts, row.human, _formatted(row.recall, ".0%")))
    lines.append(_row("Total", *(report.scores[at].machine for at in used), report.n))

    if report.subgroups:
        lines += ["", f"  {'Subgroup':<30}{'n':>7}{'QWK':>8}{'Difference':>12}"]
    for group in report.subgroups:
        name, difference = f"{group.column}: {group.name}", _formatted(group.difference, "+z.3f")
        note = "  not judged" if group.passed is None else ""
        lines.append(f"  {name:<30}{group.n:>7}{_formatted(group.qwk, '.3f'):>8}{difference:>12}{note}")
    return "\n".join(line.rstrip() for line in lines)


def _formatted(value: float | None, style: str) -> str:
    return "" if value is None else format(value, style)


def _row(*cells: object) -> str:
    return "".join(f"{cell!s:>7}" for cell in cells)
