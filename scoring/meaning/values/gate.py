"""A glance at an idea, so that an item of plain prose never loads the readers."""

import re
from typing import TYPE_CHECKING

from scoring.meaning.values.substances import formulas
from scoring.patterns.scheme import Idea, Scheme
from scoring.text.questions import ASKS_ORDER
from scoring.text.variants import spelling_key

if TYPE_CHECKING:
    from scoring.meaning.values.key import ValueKey

_MAY_BE_A_VALUE = re.compile(
    r"[^A-Za-z\s.,'’-]|\w[A-Z]|(?<!['’])\b[B-Zb-z]\b|\w A\b|\ba\W*$| -\w|^\W*A\b"
    r"(?! [a-z]+[^s]\b)|^\W*\w{1,3}\W*$|^\.|\w\.\w"
    r"|(?i:(?:^\W*|answer is )(?:yes|no|true|false)\b|\b(?:zero|nought|one|two|three"
    r"|four|five|six|seven|eight|nine|ten|eleven|"
    r"twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred"
    r"|thousand|\w+illion|dozen|half|quarter|"
    r"first|second|third|(?:four|fif|six|seven|eigh|nin|ten|twelf"
    r"|\w+teen|\w+tie)th|noon|midday|midnight|times|"
    r"divided|multiplied|squared)s?\b)"
)
_NAMES_A_VALUE = re.compile(r"(?i)\b(?:units?|blood|genotype|case|exact)\b")


def value_key(question: str, idea: Idea, scheme: Scheme | None = None) -> "ValueKey | None":
    """None if the idea has no value. The scheme's other ideas tell a second answer from a second guess."""
    if idea.criterion or idea.value.kind == "words" or not _may_hold_a_value(question, idea):
        return None
    from scoring.meaning.values.key import ValueKey

    key = ValueKey(question, idea, scheme or Scheme())
    return key if key.values or key.parts or key.lead else None


def _may_hold_a_value(question: str, idea: Idea) -> bool:
    texts, asked = (idea.text, *idea.accepted), " ".join((question, *idea.notes))
    words = " ".join(map(spelling_key, re.findall(r"\w+", " ".join(texts).lower())))
    return bool(
        idea.value.kind
        or any(map(_MAY_BE_A_VALUE.search, texts))
        or any(f" {name} " in f" {words} " for name in formulas())
        or _NAMES_A_VALUE.search(asked)
        or ASKS_ORDER.search(asked)
    )
