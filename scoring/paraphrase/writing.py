"""Writing quality, computed from the slips in a text. The paper had only people's ratings of it."""

import math
import re
from collections.abc import Container
from itertools import pairwise

from scoring.meaning.passage import Passage
from scoring.paraphrase.assessment import SCALE
from scoring.text.lexicon import is_word
from scoring.text.stopwords import STOP_WORDS

_SLIPS = re.compile(
    r"""\b (?i: (?:do|does|did|is|are|was|were|has|have|could|should|would|ca|wo)nt    # no apostrophe
          | (?:could|should|would)\ of | (?:more|less|\w{3,}er)\ then
          | (?:he|she|it)\ (?:are|have|don't) | (?:they|we|you)\ (?:is|was|has|does)
          | an\ [bcdfgj-np-tv-z][a-z]{2,} | an?\ the ) \b
      | \b i \b(?!\.) | \b a\ (?!eu|on[ec])[aeio][a-z]+
      | [a-z] [,;] [a-z] | \w \ [,.](?:\s|$) | [!?]{2,}""",
    re.VERBOSE,
)
_MECHANICS = 0.5  # of a slip, for a missing capital or stop
_SHORTEST = 8  # words
_DECAY = 4


def writing_quality(passage: Passage, terms: Container[str]) -> float:
    """From 1 to 6. A slip in every six words gives 3.5. `terms` are words that the source vouches for."""
    if not passage.words:
        return 1.0
    typed = passage.normal.typed.strip()
    unknown = sum(
        word.isalpha() and typed_word.islower() and not (word in STOP_WORDS or word in terms or is_word(word))
        for word, typed_word in ((word, passage.quote(at, at)) for at, word in enumerate(passage.words))
    )
    doubled = sum(one == other and one not in ("that", "had") for one, other in pairwise(passage.words))
    verbless = sum(
        not any(passage.tags[at].startswith(("VB", "MD")) for at in part) for part in passage.sentences
    )
    uncapitalised = sum(passage.quote(part.start, part.start).islower() for part in passage.sentences)
    unfinished = not typed.rstrip("\"'”’)").endswith((".", "!", "?"))
    slips = len(passage.changes) + unknown + doubled + verbless + len(_SLIPS.findall(typed))
    rate = (slips + _MECHANICS * (uncapitalised + unfinished + 2 * typed.isupper())) / max(
        len(passage.words), _SHORTEST
    )
    return SCALE.from_fraction(math.exp(-_DECAY * rate))
