"""The judge's fourth rung: what the inference model is asked about a response and an idea."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

from scoring.arrays import Floats
from scoring.meaning.clauses import Clauses
from scoring.pretrained.inference import InferenceModel

_CONTEXT_WORDS = 25
_WHOLE_RESPONSE_WORDS, _PASSAGE_WORDS = 40, 50
_NEXT_SENTENCE = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\n+")
_ENDS_SENTENCE = re.compile(r"[.!?;\n]\s*$")
# "Explain." after a question is not what a fragment answers.
_INSTRUCTION_WORDS = 6
_GIVEN_AWAY_LOGIT = -1  # of entailment by the question alone


def ask(model: InferenceModel, question: str, pairs: Sequence[tuple[str, str]], *, remember: bool) -> Floats:
    """For each passage and idea, the log odds of entailment and of contradiction.

    A question that half states an idea is left out, since any response would entail the idea with it.
    """
    ideas = list(dict.fromkeys(idea for _, idea in pairs))
    alone = model.log_odds([(_ending(question), idea) for idea in ideas], remember=remember)[:, 0]
    given_away = set(compress(ideas, alone > _GIVEN_AWAY_LOGIT))
    premised = [
        (text if idea in given_away else after_question(question, text), idea) for text, idea in pairs
    ]
    return model.log_odds(premised, remember=remember)


def after_question(question: str, passage: str) -> str:
    """The premise. The end of the question comes first, since students answer in fragments and pronouns."""
    return f"{_ending(question)} {passage}".strip()


@lru_cache(maxsize=256)
def _ending(question: str) -> str:
    *earlier, last = _NEXT_SENTENCE.split(question.strip())
    if (
        earlier
        and earlier[-1].endswith("?")
        and not last.endswith("?")
        and len(last.split()) <= _INSTRUCTION_WORDS
    ):
        last = earlier[-1]
    return " ".join(last.split()[-_CONTEXT_WORDS:])


def passage(text: str, clauses: Clauses, row: int, nearest: int) -> str:
    """A short response whole, or else the clause nearest the idea with its neighbours in the sentence."""
    if len(words := text.split()) <= _WHOLE_RESPONSE_WORDS:
        return " ".join(words)
    first, last = nearest, min(nearest + 1, int(clauses.starts[row + 1]) - 1)
    if first > clauses.starts[row] and not _ENDS_SENTENCE.search(text, 0, clauses.spans[first].start):
        first -= 1
    return " ".join(text[clauses.spans[first].start : clauses.spans[last].end].split()[:_PASSAGE_WORDS])
