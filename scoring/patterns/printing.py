"""Patterns as regexes over the normal form, and as words for people who read no regex."""

import re
from collections.abc import Iterable
from itertools import groupby

from scoring.patterns.literals import Literals
from scoring.patterns.phrases import phrases_in, word_by_word
from scoring.patterns.scheme import Chain, Pattern, Step, WordClass

# Any word, but not the "." between sentences.
_WORD = r"[^ .]\S*"


def to_regex(pattern: Pattern, classes: Iterable[WordClass]) -> str:
    """A regex whose `search` on a response's normal form succeeds exactly where the pattern matches."""
    if pattern.regex:
        return pattern.regex
    if not pattern.chains:
        return "(?!)"
    if pattern.is_phrases:
        has, lacks = (
            "|".join(to_regex(*word_by_word(phrase)) for phrase in phrases_in(chains))
            for chains in (pattern.chains, pattern.unless)
        )
        return f"^(?=.*(?:{has}))(?!.*(?:{lacks}))" if lacks else has
    literals = Literals(classes)
    if len(pattern.chains) == 1 and not pattern.unless:
        return _chain(pattern.chains[0], literals)
    start, skip = (r"(?:^| \. )", f"(?:{_WORD} )*") if pattern.same_sentence else ("^", ".*")
    wanted = (f"(?={skip}{_chain(chain, literals)})" for chain in pattern.chains)
    barred = (f"(?!{skip}{_chain(chain, literals)})" for chain in pattern.unless)
    return "".join((start, *wanted, *barred))


def class_regex(word_class: WordClass) -> str:
    return _choice(word_class.matching_forms, word_class.head)


def pattern_in_words(pattern: Pattern) -> str:
    """Head words, with "→" for "then" and "+" for "and, in any order": "ice → melt + heat"."""
    if pattern.regex:
        return pattern.regex
    return " + ".join(" → ".join(map(_describe_step, chain)) for chain in pattern.chains)


def _describe_step(step: Step) -> str:
    return "not " * step.negated + "/".join((step.head, *step.others))


def _chain(chain: Chain, literals: Literals) -> str:
    printed = ""
    for step in chain:
        if printed:
            printed += f"(?: {_WORD}){{0,{step.gap}}} " if step.gap else " "
        printed += _choice(literals.of(step), step.head)
    # \b would find "3" in "3.5" and "melt" in the negated "melt~".
    return rf"(?<!\S){printed}(?!\S)"


def _choice(strings: Iterable[str], head: str) -> str:
    """Forms that begin alike print as stem(suffix)?, the head's first."""
    ordered = sorted(strings, key=lambda string: (string[:3] != head[:3], string))
    options = [_family(list(family)) for _, family in groupby(ordered, key=lambda string: string[:3])]
    # Typed regexes ignore case, and a copy of this one must still tell the label A from the article.
    if re.search(r"(?i)\ba\b", " ".join(ordered)):
        return f"(?-i:{'|'.join(options)})"
    return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"


def _family(strings: list[str]) -> str:
    stem = strings[0]
    while not strings[-1].startswith(stem):  # they are sorted
        stem = stem[:-1]
    suffixes = [_escape(string.removeprefix(stem)) for string in strings if string != stem]
    return _escape(stem) + (f"(?:{'|'.join(suffixes)}){'?' * (stem in strings)}" if suffixes else "")


def _escape(text: str) -> str:
    return re.escape(text).replace(r"\ ", " ").replace(r"\~", "~")
