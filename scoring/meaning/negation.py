"""What a passage denies: each negating word with the words in its scope."""

from msgspec import Struct

from scoring.meaning.passage import Passage
from scoring.meaning.syntax import SUBORDINATORS
from scoring.text.lexicon import lemma
from scoring.text.stopwords import NEGATORS

_DENIALS = NEGATORS | {
    "non",
    "nothing",
    "nobody",
    "none",
    "nowhere",
    "hardly",
    "unable",
    "impossible",
    "unless",
    "instead",
}
# These deny what follows them: "stopped buying" is "did not buy", and "never stopped buying" is "bought".
_DENYING_VERBS = frozenset({"fail", "refuse", "stop", "quit", "prevent", "lack", "forbid", "cease", "avoid"})
_ENDS_SCOPE = (SUBORDINATORS | {"but", "which", "who", "only", "just"}) - {"as", "that"}


class Denial(Struct, frozen=True):
    word: int
    scope: tuple[int, ...]
    """The content words from there to the end of the clause."""


def denials(passage: Passage) -> list[Denial]:
    """Without those that only compare ("not as warm") or add ("not only"), and pairs that cancel."""
    found: list[Denial] = []
    content = set(passage.content)
    for sentence in passage.sentences:
        for at in sentence:
            word = passage.words[at]
            is_contrast = passage.words[at : at + 2] == ["rather", "than"]
            if word not in _DENIALS and not is_contrast and lemma(word, "verb") not in _DENYING_VERBS:
                continue
            ends = (
                n
                for n in range(at + 1, sentence.stop)
                if n in passage.pauses or passage.words[n] in _ENDS_SCOPE
            )
            clause = range(at + 1, next(ends, sentence.stop))
            following = passage.words[at + 1 : at + 4]
            if found and found[-1].scope[:1] == (at,):
                found.pop()
            elif word != "nor" and "as" not in following and following[:1] not in (["only"], ["just"]):
                # "Iron is attracted, but copper is not": with nothing after it, it denies what is before.
                before = [n for n in range(max(sentence.start, at - 2), at) if n in content]
                found.append(Denial(at, tuple([n for n in clause if n in content] or before)))
    return found
