"""Tune the inference model to say whether a response states a key idea. It needs PyTorch, and 25 minutes.

An adapter first learns the model-written examples. Two copies then each go on to one half of SciEntsBank's
units and of Beetle's questions, so that every question has an adapter that has not seen it. The product
averages the two, as in a model soup (Wortsman et al. 2022). Run `fit_judge` afterwards.
"""

import copy
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.adapter import Adapter, Example
from benchmarks.datasets import data_parser, read_split
from benchmarks.halves import ADAPTERS, halves
from scoring.meaning import entailment
from scoring.pretrained.encoder import load_encoder
from scoring.pretrained.inference import ADAPTER_FOLDER

EXAMPLES = Path(__file__).parent / "examples"

_FIRST_EPOCHS, _FIRST_RATE = 2, 2e-3
_SECOND_EPOCHS, _SECOND_RATE = 2, 1e-3
_REHEARSED = 4_000
_VERDICTS = {"+": ("stated",), "-": ("contradicted",), "0": ("absent",)}


def written_examples() -> Iterator[Example]:
    """In the layout that the folder's README describes.

    Most of the right responses are reworded, so an idea is also given in its own words.
    """
    for path in sorted(EXAMPLES.glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            (_, question), *lines = (line.split(" ", 1) for line in block.splitlines())
            ideas = [text for mark, text in lines if mark == "="]
            yield Example(entailment.after_question(question, ideas[0]), ideas[0], _VERDICTS["+"])
            for marks, response in lines[len(ideas) :]:
                for idea, mark in zip(ideas, marks, strict=True):
                    yield Example(entailment.after_question(question, response), idea, _VERDICTS[mark])


def scored_examples(data: Path, half: int) -> Iterator[Example]:
    """Each response with the reference answer that is nearest it. Raters said only right or wrong."""
    encoder = load_encoder()
    for source in ("scientsbank", "beetle"):
        split = read_split(data, source, "train")
        for item in (item for item in split.items if halves(data)[source, item.id] == half):
            references = [line[2:] for line in item.rubric.splitlines() if line[:2] == "- "] or [item.rubric]
            responses = split.by_item[item.id]
            cosines = encoder.vectors([each.text for each in responses]) @ encoder.vectors(references).T
            for response, nearest in zip(responses, np.argmax(cosines, axis=1), strict=True):
                verdicts = ("stated",) if response.score else ("contradicted", "absent")
                premise = entailment.after_question(item.prompt, response.text)
                yield Example(premise, references[nearest], verdicts)


def tuned_on_half(start: Adapter, written: Sequence[Example], data: Path, half: int) -> Adapter:
    """Some of the written examples are rehearsed, so that they are not forgotten."""
    adapter, rehearsed = copy.deepcopy(start), random.Random(half).sample(written, _REHEARSED)
    adapter.fit([*dict.fromkeys(scored_examples(data, half)), *rehearsed], _SECOND_EPOCHS, _SECOND_RATE)
    return adapter


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    written, start = list(written_examples()), Adapter()
    start.fit(written, _FIRST_EPOCHS, _FIRST_RATE)
    for half, name in enumerate(ADAPTERS):
        tuned_on_half(start, written, data, half).save(ADAPTER_FOLDER / f"{name}.safetensors")


if __name__ == "__main__":
    main()
