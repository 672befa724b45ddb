"""The normal form: the one text on which every pattern runs, with a map back to what was typed.

It is lower-case words between single spaces, with spelling repaired, accepted alternatives replaced by
their head word, " . " between sentences, letter labels in capitals, and "~" after a negated word:
"Bulb a doesn't lite. Its burnt" reads "bulb A does not light~ . its burnt".
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from itertools import compress, pairwise, starmap, zip_longest
from operator import add, attrgetter

from msgspec import Struct

from scoring.text.spelling import Speller
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import Span, Token, kind_of, tokenize

NEGATED = "~"

_START = attrgetter("start")
_DOTTED = re.compile(r"[A-Z](?:\.[A-Z])+")
_JOINERS = frozenset(" -‐‑–")
_NEGATION_REACH = 5
_LOOKED_THROUGH = STOP_WORDS | {
    "always",
    "ever",
    "longer",
    "get",
    "gets",
    "able",
    "going",
    "directly",
    "all",
}
_ENDS_NEGATION = frozenset("only but and because so then if when how what why it them".split())


class Repair(Struct, frozen=True, gc=False):
    span: Span
    typed: str
    repaired: str


class NormalText(Struct, frozen=True, gc=False):
    typed: str
    words: list[str]
    tokens: list[Token]
    """One for each word, without the mark of negation."""
    repairs: list[Repair]
    replacements: list[Repair]
    """The accepted alternatives that were read as their head words."""

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def spans(self) -> list[Span]:
        return [Span(token.start, token.end) for token in self.tokens]

    def as_read(self, start: int = 0, end: int | None = None) -> str:
        """The typed text, or a part of it, with spelling repaired and accepted alternatives replaced.

        This is what the encoder reads.
        """
        end = len(self.typed) if end is None else end
        changed = sorted(
            {(change.span.start, change.span.end) for change in (*self.repairs, *self.replacements)}
        )
        parts, done = [], start
        for first, last in changed:
            at = bisect_left(self.tokens, first, key=_START)
            for token in self.tokens[at : bisect_right(self.tokens, first, at, key=_START)]:
                if token.end == last and start <= first < end:
                    parts += [self.typed[done:first] if first >= done else " ", token.text]
                    done = max(done, last)
        return "".join(parts) + self.typed[done:end]


class Replacer:
    def __init__(self, replacements: Mapping[str, str]) -> None:
        """`replacements` maps each form of an accepted word or phrase to the word that it is read as."""
        self._phrases: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for phrase, head in sorted(replacements.items(), key=lambda pair: -len(pair[0])):
            self._phrases[phrase.split()[0]].append((phrase.split(), head))

    def replace(self, text: str, tokens: list[Token], log: list[Repair] | None = None) -> list[Token]:
        words = [token.text for token in tokens] if self._phrases else []
        if self._phrases.keys().isdisjoint(words):
            return tokens
        replaced: list[Token] = []
        at = 0
        while at < len(tokens):
            for phrase, head in self._phrases.get(words[at], ()):
                if words[at : at + len(phrase)] == phrase:
                    start, end = tokens[at].start, tokens[at + len(phrase) - 1].end
                    parts = [Token(part, start, end, kind_of(part)) for part in head.split()]
                    replaced += _changed(text, parts, [] if log is None else log)
                    at += len(phrase)
                    break
            else:
                replaced.append(tokens[at])
                at += 1
        return replaced


class Normaliser:
    def __init__(self, speller: Speller, replacements: Mapping[str, str] | None = None) -> None:
        self.speller = speller
        self._replacer = Replacer(replacements or {})

    def normalise(self, text: str, tokens: list[Token] | None = None) -> NormalText:
        """`tokens` spares the work of tokenizing a text again."""
        repairs: list[Repair] = []
        replacements: list[Repair] = []
        tokens = self._join(text, tokenize(text) if tokens is None else tokens, repairs)
        tokens = self._respell(text, tokens, repairs)
        tokens = self._replacer.replace(text, tokens, replacements)
        repairs.sort(key=lambda repair: repair.span)
        return NormalText(text, mark_negation(text, tokens), tokens, repairs, replacements)

    def _join(self, text: str, tokens: list[Token], repairs: list[Repair]) -> list[Token]:
        words, joins = [token.text for token in tokens], self.speller.joins
        wholes = map(str.lower, map(add, words, words[1:]))
        if not any(starmap(joins, compress(pairwise(words), map(self.speller.known.__contains__, wholes)))):
            return tokens
        joined = tokens[:1]
        for token, following in zip_longest(tokens[1:], tokens[2:]):
            last = joined[-1]
            if (
                joins(last.text, token.text)
                and text[last.end : token.start] in _JOINERS
                # In "in t he", the stray letter belongs to what follows.
                and not (following and last.text in STOP_WORDS and joins(token.text, following.text))
            ):
                whole = Token((last.text + token.text).lower(), last.start, token.end)
                joined[-1:] = _changed(text, [whole], repairs)
            else:
                joined.append(token)
        return joined

    def _respell(self, text: str, tokens: list[Token], repairs: list[Repair]) -> list[Token]:
        known, labelled = self.speller.known, self.speller.labelled
        respelt: list[Token] = []
        dotted = {match.start() for match in _DOTTED.finditer(text)}
        for token in tokens:
            word = token.text
            if word == "a" and respelt and respelt[-1].text in labelled:
                respelt.append(Token("A", token.start, token.end, "label"))
            elif token.start in dotted and word in self.speller.terms and len(word) > 1:
                respelt += _changed(text, [token], repairs)  # So the pretrained models also read it undotted.
            elif word in known or token.kind != "word" or (meant := self.speller.repair(word)) == (word,):
                respelt.append(token)
            else:
                respelt += _changed(
                    text, [Token(part, token.start, token.end, kind_of(part)) for part in meant], repairs
                )
        return respelt


def mark_negation(text: str, tokens: list[Token]) -> list[str]:
    """The tokens' texts, with the mark on the first content word after each negator.

    The scope is kept that tight because "they did not say how much salt" still mentions how much salt.
    """
    words = [token.text for token in tokens]
    if NEGATORS.isdisjoint(words):
        return words
    for index, token in enumerate(tokens):
        if token.text not in NEGATORS or (token.text == "not" and words[index - 1 : index] == ["or"]):
            continue
        for at in range(index + 1, min(index + 1 + _NEGATION_REACH, len(tokens))):
            word, between = tokens[at].text, text[tokens[at - 1].end : tokens[at].start]
            if tokens[at].kind == "stop" or word in _ENDS_NEGATION or word in NEGATORS or "," in between:
                break
            if word not in _LOOKED_THROUGH:
                words[at] = word + NEGATED
                break
    return words


def _changed(text: str, parts: list[Token], log: list[Repair]) -> list[Token]:
    start, end = parts[0].start, parts[0].end
    log.append(Repair(Span(start, end), text[start:end], " ".join(part.text for part in parts)))
    return parts
