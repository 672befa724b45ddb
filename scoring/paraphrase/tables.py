"""The experiments as Markdown, with the paper's figures beside them."""

from collections.abc import Iterable, Iterator, Sequence

from scoring.paraphrase.experiments import Experiments
from scoring.paraphrase.regression import HierarchicalRegression

_NAMES = {
    "quality": "Quality",
    "semantic": "Semantic completeness",
    "lexical": "Lexical similarity",
    "syntactic": "Syntactic similarity",
    "writing": "Writing quality",
    "lsa": "LSA",
    "entail_reverse": "Entailer (reverse)",
    "med_l": "MED (L)",
    "med_s": "MED (S)",
    "med_ls": "MED (LS)",
    "strut": "STRUT",
    "length_difference": "Length difference",
    "writing_quality": "Computed writing quality",
    "paper": "The paper's regression",
    "stronger": "The stronger model",
}
_PAPER_AGREEMENT = {"quality": 0.59, "semantic": 0.74, "lexical": 0.67, "syntactic": 0.51}
_PAPER_R_ON_RATINGS, _PAPER_R_ON_INDICES = 0.866, 0.462


def experiments_text(experiments: Experiments) -> str:
    return "\n\n".join([*_opening(experiments), *_on_ratings(experiments), *_on_indices(experiments)])


def table(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> str:
    lines = [header, ["---"] * len(header), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _opening(experiments: Experiments) -> Iterator[str]:
    split = "as the file says" if experiments.split_given else "drawn at random. `predicted` learns from both"
    yield f"# Learning from ratings: {_NAMES[experiments.target].lower()}"
    yield f"{experiments.train:,} pairs to train on and {experiments.test:,} to test on, {split}."
    yield "## Rater agreement (r)"
    yield table(
        ["Dimension", "These raters", "The paper's raters"],
        (
            [
                _NAMES[name],
                experiments.rater_agreement.get(name, "no second rater"),
                _PAPER_AGREEMENT.get(name),
            ]
            for name in experiments.with_indices
        ),
    )


def _on_ratings(experiments: Experiments) -> Iterator[str]:
    yield "## Experiment one: quality from people's ratings"
    if experiments.among_ratings:
        rows = ([_NAMES[one], _NAMES[other], r] for (one, other), r in experiments.among_ratings.items())
        yield table(["Rating", "Rating", "r"], rows)
    if experiments.on_ratings:
        yield from _steps(experiments.on_ratings, experiments, _PAPER_R_ON_RATINGS)
    else:
        yield "No regression: it needs pairs rated for quality and for meaning, syntax or writing too."
    if curve := experiments.curve:
        origin = "rated" if experiments.curve_is_rated else "computed"
        yield f"### Quality against {origin} syntactic similarity"
        yield table(["Curve", "R squared"], curve.r_squared.items())
        bands = ((f"{low:.1f} to {high:.1f}", f"{count:,}", mean) for low, high, count, mean in curve.bands)
        yield table(["Syntactic similarity", "Pairs", "Mean quality"], bands)


def _on_indices(experiments: Experiments) -> Iterator[str]:
    yield "## Experiment two: ratings from the indices"
    by_dimension = experiments.with_indices
    ranked = sorted(by_dimension[experiments.target].items(), key=lambda pair: -abs(pair[1] or 0))
    rows = ([_NAMES[index], *(column[index] for column in by_dimension.values())] for index, _ in ranked)
    yield table(["r", *(_NAMES[name] for name in by_dimension)], rows)
    if experiments.on_indices:
        yield from _steps(experiments.on_indices, experiments, _PAPER_R_ON_INDICES)
    choice = experiments.choice
    yield "## The model for `predicted`"
    yield table(
        ["Model", "Cross-validated r", "Cross-validated RMSE", "Test r", "Used"],
        (
            [
                _NAMES[name],
                r,
                choice.rmse[name],
                experiments.test_r[name],
                "yes" if name == choice.used else "no",
            ]
            for name, r in choice.r.items()
        ),
    )


def _steps(hierarchy: HierarchicalRegression, experiments: Experiments, published: float) -> Iterator[str]:
    yield table(
        [f"Step (n = {hierarchy.n:,})", "R squared", "Adjusted", "Added", "p", "Weight", "Test r"],
        (
            [
                _NAMES[step.predictor],
                step.r_squared,
                step.adjusted,
                step.added,
                step.p,
                step.weight,
                step.test_r,
            ]
            for step in hierarchy.steps
        ),
    )
    raters = experiments.rater_agreement.get(experiments.target)
    beside = "There is no second rater" if raters is None else f"The raters agree at {raters:.3f}"
    yield (
        f"The test r is {_cell(hierarchy.steps[-1].test_r)}. {beside}. For quality, the paper has a test r "
        f"of {published:.3f} and raters who agree at {_PAPER_AGREEMENT['quality']:.3f}."
    )


def _cell(value: str | float | None) -> str:
    return "none" if value is None else value if isinstance(value, str) else f"{value:.3f}"
