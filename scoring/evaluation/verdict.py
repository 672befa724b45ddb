"""A report's figures held against the limits of Williamson, Xi and Breyer (2012), and the conclusion."""

from msgspec.structs import replace

from scoring.evaluation.fairness import MAX_SUBGROUP_DIFFERENCE, SMALLEST_JUDGED_GROUP
from scoring.evaluation.results import Check, Readiness, Report

MIN_QWK = 0.70
MAX_DEGRADATION = 0.10
MAX_SMD = 0.15

EXAMPLES_OF_EACH_SCORE = 10
MIN_RESPONSES = 30
FEW_RESPONSES = 100
"""Below this many responses a count says more than a share, and an open question stays open."""

_ADVICE: dict[Readiness, str] = {
    "ready": "The model agrees with people well enough to score this item.",
    "review": "The model can help, but people should check the scores it is least sure of.",
    "by_hand": "The model does not agree with people well enough to give grades.",
    "too_few": "Score more responses before relying on the model.",
}


def with_verdict(report: Report, whole: Report | None = None) -> Report:
    """The report with its checks, verdict and summary. `whole` has all the scores, if it has only some."""
    checks = (
        _agreement(report),
        _examples(whole or report),
        _drop(report),
        _leniency(report),
        _fairness(report),
    )
    verdict = _verdict(report, checks)
    summary = f"{_ADVICE[verdict]} {_matched(report)}"
    if verdict == "review":
        summary += f" Not met: {'; '.join(check.name.lower() for check in checks if check.passed is False)}."
    return replace(report, checks=checks, verdict=verdict, summary=summary)


def _matched(report: Report) -> str:
    if report.exact is None:
        return "There are no scored responses to compare it with."
    if report.n < FEW_RESPONSES:
        return f"It matched you on {report.matched} of {report.n}."
    return f"It gave the same score as a person on {report.exact:.0%} of {report.n:,} responses."


def _verdict(report: Report, checks: tuple[Check, ...]) -> Readiness:
    if report.n < MIN_RESPONSES or report.qwk_low is None or report.qwk_high is None:
        return "too_few"
    if report.qwk_high < MIN_QWK:
        return "by_hand"
    if all(check.passed is not False for check in checks):
        return "ready"
    return "too_few" if report.n < FEW_RESPONSES and report.qwk_low < MIN_QWK else "review"


def _agreement(report: Report) -> Check:
    name = "Agreement with people"
    if report.qwk_low is None:
        return Check(name=name, passed=None, finding=report.undefined["qwk_low"])
    passed = report.qwk_low >= MIN_QWK
    finding = (
        f"QWK is {report.qwk:.3f}, and very likely between {report.qwk_low:.3f} and {report.qwk_high:.3f}. "
        f"The lower end must be at least {MIN_QWK:.2f}."
    )
    return Check(name=name, passed=passed, finding=finding)


def _examples(report: Report) -> Check:
    scarce = [row for row in report.scores if row.human < EXAMPLES_OF_EACH_SCORE]
    listed = ", ".join(f"score {row.score:g} has {row.human}" for row in scarce[:6])
    more = f", and {len(scarce) - 6} more are short" if len(scarce) > 6 else ""
    finding = (
        f"Each score needs {EXAMPLES_OF_EACH_SCORE} examples: {listed}{more}."
        if scarce
        else f"Every score has at least {EXAMPLES_OF_EACH_SCORE} examples."
    )
    return Check(name="Examples of every score", passed=not scarce, finding=finding)


def _drop(report: Report) -> Check:
    name = "As good as a second rater"
    if report.drop is None or report.raters is None:
        return Check(name=name, passed=None, finding=report.undefined["drop"])
    finding = (
        f"Two raters reach a QWK of {report.raters.qwk:.3f} on {report.raters.n:,} responses. The model is "
        f"{abs(report.drop):.3f} {'below' if report.drop > 0 else 'above'} that. "
        f"The limit is {MAX_DEGRADATION:.2f} below."
    )
    return Check(name=name, passed=report.drop <= MAX_DEGRADATION, finding=finding)


def _leniency(report: Report) -> Check:
    name = "Neither harsh nor lenient"
    if report.smd is None:
        return Check(name=name, passed=None, finding=report.undefined["smd"])
    finding = f"On average the model scores {_shift(report.smd)} people do. The limit is {MAX_SMD:.2f}."
    return Check(name=name, passed=abs(report.smd) <= MAX_SMD, finding=finding)


def _fairness(report: Report) -> Check:
    name = "Fair to every subgroup"
    judged = [(group.difference or 0.0, group) for group in report.subgroups if group.passed is not None]
    if not judged:
        why = (
            f"No subgroup has {SMALLEST_JUDGED_GROUP} responses with scores that vary."
            if report.subgroups
            else "The responses have no subgroup columns."
        )
        return Check(name=name, passed=None, finding=why)
    difference, group = max(judged, key=lambda pair: abs(pair[0]))
    finding = (
        f"The largest difference is for “{group.name}” in {group.column}, where the model scores "
        f"{_shift(difference)} people do. The limit is {MAX_SUBGROUP_DIFFERENCE:.2f}."
    )
    return Check(name=name, passed=group.passed, finding=finding)


def _shift(difference: float) -> str:
    if round(difference, 3) == 0:
        return "just as"
    return f"{abs(difference):.3f} standard deviations {'higher' if difference > 0 else 'lower'} than"
