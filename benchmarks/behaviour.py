"""On ASAP item 1: whether an accepted alternative is obeyed, and whether shuffled scores seem learnable."""

import random
import re
from statistics import fmean

from msgspec.structs import replace

from benchmarks.datasets import Split, data_parser, print_table, read_split
from scoring.evaluation.agreement import qwk
from scoring.patterns.edits import DecideAlternative
from scoring.training.pipeline import train

_WORD, _INVENTED = "vinegar", "zorbex"


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    learn, test = (read_split(data, "asap", file, ["1"]) for file in ("train", "test"))
    heading = ["recipe", f"same score with “{_INVENTED}” for “{_WORD}”", "held-out QWK, scores shuffled"]
    recipes = ("full", "patterns", "paper")
    print_table(heading, ([name, _obeyed(name, learn, test), _shuffled(name, learn)] for name in recipes))


def _obeyed(recipe: str, learn: Split, test: Split) -> str:
    [item], word = learn.items, re.compile(rf"\b{_WORD}\b", re.IGNORECASE)
    edits = {item.id: [DecideAlternative(word=_WORD, alternative=_INVENTED, decision="accept")]}
    model = train([item], learn.responses, recipe=recipe, edits=edits).items[item.id].model
    texts = [response.text for response in test.responses if word.search(response.text)]
    before, after = model.score(item.id, texts), model.score(item.id, [word.sub(_INVENTED, t) for t in texts])
    return f"{fmean(a.score == b.score for a, b in zip(before, after, strict=True)):.1%} of {len(texts)}"


def _shuffled(recipe: str, learn: Split) -> float | None:
    [item], given = learn.items, [r.score for r in learn.responses if r.score is not None]
    random.Random(0).shuffle(given)
    responses = [
        replace(r, score=score, score2=None) for r, score in zip(learn.responses, given, strict=True)
    ]
    held_out = train([item], responses, recipe=recipe).items[item.id].held_out
    return qwk(given, [held.machine.score for held in held_out])


if __name__ == "__main__":
    main()
