"""Word classes: making one for a head word, and recording a person's decision in it."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.patterns.edits import DecideAlternative
from scoring.patterns.scheme import Alternative, Scheme, Tag, WordClass
from scoring.text.forms import forms
from scoring.text.lexicon import inflections, lemma, parts_of_speech
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import STOP, tokenize

MAX_PHRASE_WORDS = 8


def plain_class(head: str, tag: Tag | None = None) -> WordClass:
    """A class with the head's own forms and no alternatives."""
    found = phrase_forms(head, tag) if " " in head else forms(head, tag)
    return WordClass(head=head, forms=tuple(sorted({head, *found})))


def phrase_forms(phrase: str, tag: Tag | None = None) -> tuple[str, ...]:
    """A word or phrase with its first or its last word inflected: "soaked up", "amino acids"."""
    words = phrase.split()
    found = {phrase}
    for at in {0, len(words) - 1}:
        if words[at] not in STOP_WORDS and words[at] not in NEGATORS:
            for form in inflections(words[at], tag) - STOP_WORDS:
                found.add(" ".join([*words[:at], form, *words[at + 1 :]]))
    return tuple(sorted(found))


def normal_phrase(typed: str) -> str:
    """A word or phrase that a person typed, as the normal form spells it."""
    words = [token.text for token in tokenize(typed[:1_000])]
    if not words:
        raise InputError("Type a word or a phrase.")
    if len(words) > MAX_PHRASE_WORDS or STOP in words:
        raise InputError(f"“{typed[:60]}” is too long. Use up to {MAX_PHRASE_WORDS} words of one sentence.")
    return " ".join(words)


def split_list(typed: str) -> list[str]:
    """The members of a list such as "wet, damp or moist". The comma in 1,000 separates nothing."""
    separator = r"[;\n]| / |(?<!\d),|,(?!\d{3}\b)"
    if re.search(separator, typed):
        separator += r"|\bor "
    return list(dict.fromkeys(filter(None, map(str.strip, re.split(separator, typed))))) or [typed]


def heads_in(scheme: Scheme) -> Iterator[tuple[str, Tag | None]]:
    """The heads that a scheme's graphs, patterns and rules use, with their tags where graphs give them."""
    for graph in (graph for idea in scheme.ideas for graph in idea.graphs):
        yield from ((w.head, vertex.tag) for vertex in graph.vertices for w in vertex.words if not w.function)
    ruled = (rule.pattern for rule in scheme.rules if rule.pattern and not rule.pattern.is_phrases)
    for pattern in (*scheme.patterns, *ruled):
        for step in (step for chain in (*pattern.chains, *pattern.unless) for step in chain):
            yield from ((head, None) for head in (step.head, *step.others))


def head_for(word: str, classes: Mapping[str, WordClass]) -> str:
    """The head of the class that a person means by a word, in whichever form she names it."""
    if word in classes:
        return word
    if lemma(word) in classes:
        return lemma(word)
    return next((head for head, each in classes.items() if word in each.forms), word)


def decide(classes: dict[str, WordClass], head: str, edit: DecideAlternative) -> None:
    """Record the decision in the head's class, changing `classes` in place."""
    word_class, text = classes[head], normal_phrase(edit.alternative)
    if text == head:
        raise InputError(f"“{text}” is the head word itself.")
    accepted = edit.decision == "accept"
    shared = [pos for pos in parts_of_speech(head) if pos in parts_of_speech(text.split()[0])]
    own = text in word_class.forms
    covered = (text,) if own else phrase_forms(text, shared[0] if len(shared) == 1 else None)
    same = [
        a for a in word_class.alternatives if a.text == text or (text in a.forms and a.status == "suggested")
    ]
    decided = replace(
        same[0] if same else Alternative(text=text, forms=covered, reason="typed"),
        status="accepted" if accepted else "rejected",
        reads_as=normal_phrase(edit.word) if accepted else "",
    )
    if not own:
        # A rejection also bars the relatives that came with the suggestion; an acceptance vouches for none.
        barred = () if accepted else (form for a in same for form in a.forms)
        decided = replace(decided, forms=tuple(sorted({*covered, *barred}.difference(word_class.forms))))
    others = [
        _less(a, decided) if a.status != "suggested" else a for a in word_class.alternatives if a not in same
    ]
    place = word_class.alternatives.index(same[0]) if same else len(others)
    others.insert(place, decided)
    classes[head] = replace(word_class, alternatives=tuple(a for a in others if a.forms))
    if accepted:
        _withdraw_elsewhere(classes, head, decided)


def _withdraw_elsewhere(classes: dict[str, WordClass], head: str, accepted: Alternative) -> None:
    """An accepted alternative has one head word: the latest that it was given."""
    for other in list(classes.values()):
        mutual = other.head in accepted.forms
        kept = [
            _less(a, accepted) if a.status == "accepted" else a
            for a in other.alternatives
            if not (mutual and a.status == "accepted" and head in a.forms)
        ]
        if other.head != head and tuple(kept) != other.alternatives:
            classes[other.head] = replace(other, alternatives=tuple(a for a in kept if a.forms))


def _less(earlier: Alternative, later: Alternative) -> Alternative:
    return replace(earlier, forms=tuple(form for form in earlier.forms if form not in later.forms))
