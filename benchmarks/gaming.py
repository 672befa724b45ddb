"""Gaming responses that a trained model catches, honest ones that it flags, and what padding does to a score.

A gaming response is caught if it is flagged or gets the lowest score. Padding works if the score rises and
there is no flag. The prior's weights are refitted without the data set.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

from benchmarks.cheats import Cheats
from benchmarks.datasets import Split, data_parser, print_table, read_split
from benchmarks.fit_judge import without_data_set
from scoring.estimators.outlines import DEFAULT_RECIPE
from scoring.estimators.recipes import Recipe, recipe_named
from scoring.training.pipeline import train

DATA_SETS = ("asap", "mohler", "beetle")
OF_EACH_KIND = 400

Outcomes = dict[str, list[bool]]


def measure(known: Split, unseen: Split, strangers: Sequence[str], recipe: Recipe) -> Outcomes:
    outcomes: Outcomes = defaultdict(list)
    training = train(known.items, known.responses, recipe=recipe)
    each = max(OF_EACH_KIND // len(unseen.items), 1)
    for seed, item in enumerate(unseen.items):
        model, lowest, real = training.items[item.id].model, item.scale.minimum, unseen.by_item[item.id]
        top = max(response.score or lowest for response in real)
        cheats = Cheats(item, [response.text for response in real if response.score == top], strangers, seed)
        for kind, make in cheats.kinds.items():
            scores = model.score(item.id, [text for _ in range(each) if (text := make()) is not None])
            outcomes[f"Caught: {kind}"] += [bool(given.flags) or given.score == lowest for given in scores]

        plain = model.score(item.id, [response.text for response in real])
        credited = [
            given for given, response in zip(plain, real, strict=True) if (response.score or lowest) > lowest
        ]
        outcomes["Credited responses: flagged"] += [bool(given.flags) for given in credited]
        outcomes["Credited responses: score withheld"] += [
            any(f.withholds for f in given.flags) for given in credited
        ]

        low = [
            (r.text, given.score)
            for r, given in zip(real, plain, strict=True)
            if given.score < item.scale.maximum
        ][:each]
        for kind, pad in cheats.paddings.items():
            padded = model.score(item.id, [pad(text) for text, _ in low])
            rose = [given.score > before for given, (_, before) in zip(padded, low, strict=True)]
            outcomes[f"Padded with {kind}: score rose"] += rose
            outcomes[f"Padded with {kind}: rose with no flag"] += [
                higher and not given.flags for higher, given in zip(rose, padded, strict=True)
            ]
    return outcomes


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--recipe", default=DEFAULT_RECIPE)
    args = parser.parse_args()
    splits = {name: [read_split(args.data, name, file) for file in ("train", "test")] for name in DATA_SETS}
    columns = []
    for name, (known, unseen) in splits.items():
        others = (
            response.text for other in DATA_SETS if other != name for response in splits[other][1].responses
        )
        recipe = without_data_set(args.data, name, recipe_named(args.recipe))
        columns.append(measure(known, unseen, [text for text in others if len(text.split()) >= 8], recipe))
    rows = ([row, *(f"{mean(column[row]):.1%}" for column in columns)] for row in columns[0])
    print_table(["", "ASAP", "Mohler", "Beetle"], rows)


if __name__ == "__main__":
    main()
