"""The words and phrases that a person types into a rule.

They are no word classes: no suggested alternative sets a rule off, and a rule changes no class. A response
has a phrase if its normal form does, or if it did before an alternative was replaced or a word respelt.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.patterns.classes import normal_phrase, plain_class
from scoring.patterns.corpus import Corpus
from scoring.patterns.matching import Matcher
from scoring.patterns.scheme import Chain, Pattern, Step, WordClass
from scoring.text.normal import NEGATED, Normaliser, NormalText, mark_negation
from scoring.text.spelling import Speller
from scoring.text.tokens import Span, tokenize

# "Does not melt" is also in "does not ever really melt".
_GAP_AFTER_NEGATOR = 2


def phrases_pattern(wanted: Iterable[str], barred: Iterable[str] = ()) -> Pattern:
    """Matches a response that has one of the wanted phrases and none of the barred ones."""
    first, *others = map(normal_phrase, wanted)
    unless = tuple((Step(normal_phrase(phrase)),) for phrase in barred)
    return Pattern(id="rule", kind="token", chains=((Step(first, others=tuple(others)),),), unless=unless)


def phrases_in(chains: Iterable[Chain]) -> list[str]:
    return [phrase for chain in chains for step in chain for phrase in (step.head, *step.others)]


def word_by_word(phrase: str) -> tuple[Pattern, list[WordClass]]:
    """A phrase as a chain with its negations marked, and a class of forms for each of its words."""
    marked = mark_negation(phrase, tokenize(phrase))
    chain = tuple(
        Step(word.removesuffix(NEGATED), True, _GAP_AFTER_NEGATOR) if word.endswith(NEGATED) else Step(word)
        for word in marked
    )
    return Pattern(id=phrase, kind="phrase", chains=(chain,)), [plain_class(step.head) for step in chain]


class PhraseMatcher:
    def __init__(self, corpus: Corpus, speller: Speller) -> None:
        self._corpus = corpus
        self._unreplaced = Normaliser(speller)

    def rows(self, pattern: Pattern) -> NDArray[np.bool_]:
        return self._having_any(pattern.chains) & ~self._having_any(pattern.unless)

    def spans(self, row: int, pattern: Pattern) -> tuple[Span, ...]:
        text = self._corpus.texts[row]
        found = (
            Matcher(Corpus([form]), classes).spans(0, chain)
            for chain, classes in map(word_by_word, phrases_in(pattern.chains))
            for form in (text, *self._earlier_forms(text, classes))
        )
        return next(filter(None, found), ())

    def _having_any(self, chains: Iterable[Chain]) -> NDArray[np.bool_]:
        having = np.zeros(len(self._corpus), bool)
        for chain, classes in map(word_by_word, phrases_in(chains)):
            having |= Matcher(self._corpus, classes).rows(chain)
            earlier = [
                (row, form)
                for row, text in enumerate(self._corpus.texts)
                for form in self._earlier_forms(text, classes)
            ]
            found = Matcher(Corpus([form for _, form in earlier]), classes).rows(chain)
            having[np.array([row for row, _ in earlier], int)[found]] = True
        return having

    def _earlier_forms(self, text: NormalText, classes: list[WordClass]) -> Iterator[NormalText]:
        """The response as typed, and with only its spelling repaired, if one of these words was changed."""
        changes = (*text.repairs, *text.replacements)
        typed = {token.text for change in changes for token in tokenize(change.typed)}
        changed = typed.union(*(repair.repaired.split() for repair in text.repairs))
        if any(not changed.isdisjoint(each.forms) for each in classes):
            tokens = tokenize(text.typed)
            yield NormalText(text.typed, mark_negation(text.typed, tokens), tokens, [], [])
            yield self._unreplaced.normalise(text.typed, tokens)
