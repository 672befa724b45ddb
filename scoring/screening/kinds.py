"""The kinds of flag, and what a teacher is told of each."""

from typing import Literal

from msgspec import Struct

FlagKind = Literal[
    "blank", "gibberish", "keyword_list", "shuffled", "prompt_copy",
    "repeated", "off_topic", "other_language", "overlong", "needs_scores", "picture", "needs_person",
]  # fmt: skip

FLAG_LABELS: dict[FlagKind, str] = {
    "blank": "No answer",
    "gibberish": "Gibberish",
    "keyword_list": "Keyword list",
    "shuffled": "Shuffled words",
    "prompt_copy": "Copied from the question",
    "repeated": "Repeats itself",
    "off_topic": "Off topic",
    "other_language": "Another language",
    "overlong": "Unusually long",
    "needs_scores": "Not in English, with few scores",
    "picture": "Has a picture",
    "needs_person": "Could not be checked",
}

# What follows "The response" or "Part of the response".
_REASONS: dict[FlagKind, str] = {
    "blank": "is empty, or only says that there is no answer",
    "gibberish": "is letters or signs that do not form words",
    "keyword_list": "is a string of terms with nothing to say how they are related",
    "shuffled": "has its words in an order that does not make sentences",
    "prompt_copy": "is copied from the question or its passage",
    "repeated": "says the same words again",
    "off_topic": "is about something other than the question",
    "other_language": "does not seem to be written in the language of the question",
    "overlong": "is far longer than an answer to this question needs to be",
    "needs_scores": "answers a question that is not in English, which takes people's scores to learn",
    "picture": "holds a picture, which the machine cannot read",
}


class Flag(Struct, frozen=True):
    """Why a person should look at a response."""

    kind: FlagKind
    reason: str
    withholds: bool = False
    """Whether the evidence is so plain that the machine gives the lowest score."""


def whole_flag(kind: FlagKind, *, withholds: bool) -> Flag:
    return Flag(kind, f"The response {_REASONS[kind]}.", withholds)


def part_flag(kind: FlagKind) -> Flag:
    return Flag(kind, f"Part of the response {_REASONS[kind]}. That part was left out of the score.")
