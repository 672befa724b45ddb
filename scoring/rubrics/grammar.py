"""What a rubric's phrase is, as far as its words show without a parser: a term, a name or a clause."""

from itertools import pairwise

from scoring.rubrics.splitting import without_stop
from scoring.rubrics.vocabulary import content_stems
from scoring.text.lexicon import lemma, parts_of_speech
from scoring.text.stopwords import AUXILIARIES, NEGATORS, PREPOSITIONS, STOP_WORDS
from scoring.text.tokens import tokenize

MAX_TERM_WORDS = 3  # content words in a term, as against a claim


def is_term(text: str) -> bool:
    """Whether a text names a thing or a value, and makes no claim."""
    return len(content_stems(text)) <= MAX_TERM_WORDS and not has_auxiliary(text)


def is_name(term: str) -> bool:
    return not any(word in STOP_WORDS or is_verb(word) for word in term.lower().split())


def has_verb(clause: str) -> bool:
    return any(is_verb(word, before) for before, word in pairwise(clause.lower().split()))


def is_only_adjective(word: str) -> bool:
    return set(parts_of_speech(word.lower())) == {"adjective"}


def is_noun_phrase(text: str) -> bool:
    words = text.lower().split()
    return (
        len(words) == 2
        and words[0] not in NEGATORS
        and is_name(text)
        and "adjective" not in parts_of_speech(words[1])
    )


def is_verb(word: str, subject: str = "") -> bool:
    """Whether a word may be a verb that agrees with a subject, as far as spelling shows."""
    word = without_stop(word)
    if word in AUXILIARIES:
        return True
    if word in STOP_WORDS or subject.lower() in PREPOSITIONS | {"the", "a", "an", "more", "less"}:
        return False
    if "verb" not in parts_of_speech(word) and "verb" not in parts_of_speech(lemma(word, "verb")):
        return False
    inflected = lemma(word, "verb") != word and not word.endswith("ing")
    return inflected or (subject.endswith("s") and not subject.endswith("ss")) or subject.lower() == "they"


def has_auxiliary(text: str) -> bool:
    return any(token.text in AUXILIARIES for token in tokenize(text))
