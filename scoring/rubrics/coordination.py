"""Alternatives that leave out the words which they share (ellipsis in coordination), made whole again."""

from scoring.rubrics.grammar import is_noun_phrase, is_only_adjective, is_verb
from scoring.text.lexicon import Pos, lemma, parts_of_speech
from scoring.text.stopwords import AUXILIARIES, PREPOSITIONS, STOP_WORDS
from scoring.text.wordnet import part_of_speech_share, senses

_QUANTIFIERS = frozenset("no more less fewer enough".split())
_DEGREES = frozenset("high higher low lower good better poor".split())
# An adjective after one of these is complete: "goes cloudy / white precipitate".
_LINKING_VERBS = frozenset("be become turn go get look feel stay remain keep appear seem".split())


def with_shared_words(parts: list[str], *, in_prose: bool = False) -> list[str]:
    """Each alternative with the words that it shares with the others.

    `in_prose` is whether a plain "or" joins them. After a slash or in a list, more answers stand alone.
    """
    if len(parts) < 2:
        return parts
    words = [part.split() for part in parts]
    if tail := _shared_tail(words, in_prose):
        head, last = words[0][:-1], words[-1]
        choices = [words[0][-1:], *words[1:-1], last[: -len(tail)]]
        return [" ".join((*head, *choice, *tail)) for choice in choices]
    return [parts[0], *(" ".join((*_shared_head(words[0], each, in_prose), *each)) for each in words[1:])]


def _shared_tail(parts: list[list[str]], in_prose: bool) -> list[str]:
    """As in "contains dead or weakened (pathogen)", and in "heats or boils (the water)"."""
    (*head, first), *between, (last, *tail) = ([word.lower() for word in part] for part in parts)
    # "Cheap or low cost" is not "cheap cost".
    if not tail or any(len(part) > 1 for part in between) or (last in _DEGREES and first not in _DEGREES):
        return []
    earlier = [first, *(part[0] for part in between)]
    if not (head or between) and is_only_adjective(first) and is_noun_phrase(" ".join(parts[-1])):
        is_shared = True
    elif all(map(_is_modifier, earlier)) and "adjective" in parts_of_speech(last):
        is_noun = STOP_WORDS.isdisjoint((last, tail[0])) and "noun" in parts_of_speech(tail[-1])
        is_shared = is_noun and (_needs_a_noun(head) if head else in_prose)
    else:
        is_plural = len(tail) == 1 and lemma(tail[0], "noun") != tail[0]
        is_object = is_plural or tail[0] in ("the", "its", "their")
        are_verbs = all(map(_is_used_as_a_verb, (*earlier, last))) and all(map(_takes_an_object, earlier))
        is_shared = in_prose and not head and is_object and are_verbs
    return parts[-1][1:] if is_shared else []


def _shared_head(first: list[str], other: list[str], in_prose: bool) -> list[str]:
    """As in "(particles) move faster or have more energy", and in "(less) light or water"."""
    opening, words = first[0].lower(), [word.lower() for word in other]
    verb = next((at for at, word in enumerate(first) if at and is_verb(word.lower(), first[at - 1])), 0)
    has_subject = len(words) > 1 and is_verb(words[1], words[0]) and words[0] not in AUXILIARIES
    has_subject = has_subject and words[1] not in ("up", "down", "back")
    is_participle = len(words) == 1 and first[verb] in AUXILIARIES
    if verb and is_verb(words[0], first[verb - 1]) and not (has_subject or is_participle):
        return first[:verb]
    # "To kill weeds / pests" and "kills weeds / pests" offer another object.
    acts = opening == "to" or (opening.endswith("s") and is_verb(opening))
    is_noun = "noun" in parts_of_speech(words[0]) and not is_verb(words[0])
    if len(words) == 1 < len(first) and ((verb and len(first) > verb + 1) or (acts and is_noun)):
        return first[:-1]
    if not in_prose or len(first) == 1 or words[0] in STOP_WORDS | _QUANTIFIERS | _DEGREES:
        return []
    if len(words) == 1 and _is_mostly(words[0], "adjective"):
        is_comparative = lemma(words[0], "adjective") != words[0]
        return first[:-1] if _is_mostly(first[-1].lower(), "adjective") and not is_comparative else []
    is_thing = _is_mostly(words[-1], "noun") and not is_verb(words[0]) and not has_subject
    return first[:1] if is_thing and (opening in _QUANTIFIERS or _is_mostly(opening, "verb")) else []


def _is_mostly(word: str, pos: Pos) -> bool:
    return part_of_speech_share(word, pos) > 0.5


def _is_used_as_a_verb(word: str) -> bool:
    return is_verb(word) or _is_mostly(word, "verb")


def _is_modifier(word: str) -> bool:
    """An adjective, or a past participle that serves as one."""
    is_participle = is_verb(word) and not word.endswith("s") and "adjective" in parts_of_speech(word)
    return word not in STOP_WORDS and (is_participle or _is_mostly(word, "adjective"))


def _needs_a_noun(head: list[str]) -> bool:
    """Whether an adjective after these words cannot end the phrase."""
    word = head[-1]
    if word in PREPOSITIONS | {"a", "an", "the"}:
        return True
    return _is_used_as_a_verb(word) and lemma(word, "verb") not in _LINKING_VERBS


def _takes_an_object(verb: str) -> bool:
    return any(each.is_transitive for each in senses(verb, "verb")[:1])
