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


def with_shared_words(parts: list[str]) -> list[str]:
    """Gives "have more energy" the subject of "particles move faster", which came before it."""
    first = parts[0].split() if parts else []
    verb = next((at for at, word in enumerate(first) if at and is_verb(word.lower(), first[at - 1])), 0)
    completed = parts[:1]
    # "Hot or boiling water" leaves out the first noun.
    if len(parts) == 2 and len(first) == 1 and is_only_adjective(first[0]) and is_noun_phrase(parts[1]):
        return [f"{parts[0]} {parts[1].split()[-1]}", parts[1]]
    # "To kill weeds / pests" and "kills weeds / pests" offer another object.
    acts = bool(first) and (
        first[0].lower() == "to" or (first[0].endswith("s") and is_verb(first[0].lower()))
    )
    for part in parts[1:]:
        words = part.lower().split()
        own_subject = len(words) > 1 and is_verb(words[1], words[0]) and words[0] not in AUXILIARIES
        own_subject = own_subject and words[1] not in ("up", "down", "back")
        participles = len(words) == 1 and first[verb] in AUXILIARIES
        if verb and is_verb(words[0], first[verb - 1]) and not (own_subject or participles):
            part = " ".join((*first[:verb], part))
        elif (verb and len(words) == 1 and len(first) > verb + 1) or (
            len(words) == 1 < len(first)
            and acts
            and "noun" in parts_of_speech(words[0])
            and not is_verb(words[0])
        ):
            part = " ".join((*first[:-1], part))
        completed.append(part)
    return completed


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
