"""Part-of-speech tags: nltk's averaged perceptron, with the slips that it makes on short answers mended."""

from collections.abc import Sequence

from scoring.text.lexicon import Pos, frequencies, lemma, parts_of_speech
from scoring.text.perceptron import tagger
from scoring.text.stopwords import AUXILIARIES, PREPOSITIONS, STOP_WORDS
from scoring.text.tokens import kind_of
from scoring.text.wordnet import part_of_speech_share

_PARTS: dict[str, Pos] = {
    "NN": "noun",
    "VB": "verb",
    "MD": "verb",
    "JJ": "adjective",
    "RB": "adverb",
    "RP": "adverb",
}
_FIXED = {"number": "CD", "label": "NN", "formula": "NN", "stop": "."}
# The least share of a word's uses that are as a verb, for a tag to be changed to one.
_PAST_TENSE_SHARE, _SECOND_VERB_SHARE, _LAST_WORD_SHARE, _INNER_WORD_SHARE = 0.9, 0.7, 0.45, 0.1
_BASE_OVER_COMPARATIVE = 5  # in frequency
_DETERMINERS = frozenset({"a", "an", "the", "each", "every", "its", "their"})


def tag(words: Sequence[str]) -> list[str]:
    """Penn Treebank tags for one sentence's token texts."""
    tags = [found for _, found in tagger().tag([*words, "."])][:-1]
    for index, word in enumerate(words):
        tags[index] = _mend(word, tags[index], words[index - 1] if index else "")
    if len(words) > 1 and words[1] in ("is", "was", "has", "are", "were") and words[0] not in STOP_WORDS:
        tags[0] = tags[0] if tags[0].startswith("NN") else "NN"
    _mend_verb(words, tags)
    return tags


def part_of_speech(penn: str) -> Pos | None:
    return _PARTS.get(penn[:2])


def _mend(word: str, penn: str, previous: str) -> str:
    if kind_of(word) != "word":
        return _FIXED[kind_of(word)]
    if word in PREPOSITIONS:
        return "TO" if word == "to" else "IN"
    pos = part_of_speech(penn)
    if word in STOP_WORDS or (pos is None and penn != "FW"):
        return penn
    possible = parts_of_speech(word)
    if not possible:
        return "NN" if pos != "adverb" and not word.endswith(("ed", "ing", "ic", "al")) else penn
    if pos == "verb" and previous in _DETERMINERS and not word.endswith(("ed", "ing")):
        return "JJ" if "adjective" in possible else "NN"
    if pos == "noun" and previous not in _DETERMINERS and _is_comparative(word):
        return "JJR"
    if pos == "noun" and previous not in _DETERMINERS | PREPOSITIONS and _is_past_tense(word):
        return "VBN" if previous in AUXILIARIES else "VBD"
    if pos in possible:
        return penn
    if possible[0] == "verb":
        return _verb_tag(word, previous)
    return {"noun": "NNS" if word.endswith("s") else "NN", "adjective": "JJ", "adverb": "RB"}[possible[0]]


def _is_past_tense(word: str) -> bool:
    """Such as "ate", which WordNet also lists as a noun that nobody means."""
    inflected = lemma(word, "verb") != word and not word.endswith(("s", "ing"))
    return inflected and _verb_share(word) > _PAST_TENSE_SHARE


def _is_comparative(word: str) -> bool:
    """Such as "warmer", but not "number", which is commoner than "numb"."""
    base = lemma(word, "adjective")
    is_commoner = frequencies().get(base, 0) > _BASE_OVER_COMPARATIVE * frequencies().get(word, 0)
    return word in (base + "r", base + "er") and is_commoner


def _verb_tag(word: str, previous: str) -> str:
    if word.endswith("ed"):
        return "VBN" if previous in AUXILIARIES else "VBD"
    return "VBG" if word.endswith("ing") else "VBZ" if word.endswith("s") else "VBP"


def _mend_verb(words: Sequence[str], tags: list[str]) -> None:
    """The tagger often takes a short sentence's only verb for a noun: "the heart pumps blood"."""
    finite = [index for index, found in enumerate(tags) if found in ("VB", "VBD", "VBP", "VBZ", "MD")]
    if len(finite) > 1 or any(words[index] in AUXILIARIES for index in finite):
        return
    candidates = [index for index in range(len(words)) if _could_be_the_verb(words, tags, index)]
    best = max(candidates, key=lambda index: _verb_share(words[index]), default=None)
    if best is None or (finite and (finite != [best + 1] or _verb_share(words[best]) < _SECOND_VERB_SHARE)):
        return
    tags[best] = _verb_tag(words[best], "")
    if finite and "noun" in parts_of_speech(words[finite[0]]):
        tags[finite[0]] = "NNS"
    if best and tags[best - 1] == "JJ":
        tags[best - 1] = "NN"


def _could_be_the_verb(words: Sequence[str], tags: list[str], index: int) -> bool:
    word, following = words[index], words[index + 1 : index + 2]
    if word in STOP_WORDS or word.endswith("ing") or "verb" not in parts_of_speech(word):
        return False
    subjects = [at for at in range(index) if not tags[at].startswith("RB")]
    if not subjects:
        return not word.endswith("s") and bool(_DETERMINERS.intersection(following))  # "Paint the fence"
    subject, penn = words[subjects[-1]], tags[subjects[-1]]
    is_noun = penn.startswith("NN") or (penn == "JJ" and "noun" in parts_of_speech(subject))
    agrees = word.endswith("ed") or word.endswith("s") != (lemma(subject, "noun") != subject)
    # A last word more often ends a name, as in "member functions".
    least = _INNER_WORD_SHARE if following and penn != "JJ" else _LAST_WORD_SHARE
    return is_noun and agrees and _verb_share(word) > least


def _verb_share(word: str) -> float:
    return part_of_speech_share(word, "verb")
