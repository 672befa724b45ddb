"""Who does what to whom, read from a tree. "Owls hunt mice" and "mice are hunted by owls" read the same."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from scoring.meaning.syntax import Tree
from scoring.text.lexicon import lemma

_PASSIVE_HELPERS = frozenset({"be", "get"})
_SAME_PREPOSITION = {
    "into": "to",
    "onto": "to",
    "toward": "to",
    "towards": "to",
    "out": "from",
    "off": "from",
}
# "A reacts with B" says what "B reacts with A" does.
_TWO_WAY = frozenset({"with", "between", "among", "like", "as", "of"})


class Role(Struct, frozen=True):
    word: int
    name: str
    """ "doer", "done to", or a preposition."""
    verb: int | None = None


def roles(tree: Tree, words: Sequence[str]) -> Iterator[Role]:
    """Every word of a noun phrase has the phrase's role: in "from a warmer object", "warmer" does too."""
    return _Reader(words).clause(tree, [])


class _Reader:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words

    def clause(self, tree: Tree, subject: list[int]) -> Iterator[Role]:
        """`subject` stands in where the clause has none, as a noun does for "which" after it."""
        for child in tree.children:
            if child.label == "VP":
                yield from self._verb_phrase(child, subject)
            elif child.label == "PP":
                yield from self._prepositional(child, subject)
            else:
                subject = _own_words(child) if child.label == "NP" else subject
                yield from self.clause(child, subject)

    def _verb_phrase(self, tree: Tree, subject: list[int], helper: str = "") -> Iterator[Role]:
        verb = next((child for child in tree.children if child.label.startswith(("VB", "MD", "TO"))), None)
        base = lemma(self._words[verb.word], "verb") if verb else helper
        inner = [child for child in tree.children if child.label == "VP"]
        if verb is None or (inner and not any(child.label in ("NP", "PP") for child in tree.children)):
            for phrase in inner:
                yield from self._verb_phrase(phrase, subject, base)
            return
        passive = verb.label in ("VBN", "VBD") and helper in _PASSIVE_HELPERS
        yield from (Role(word, "done to" if passive else "doer", verb.word) for word in subject)
        for child in tree.children:
            if child.label == "PP" and verb.label == "VBN" and self._words[child.words()[0]] == "by":
                yield from (Role(word, "doer", verb.word) for word in _own_words(child.children[-1]))
            elif child.label == "NP" and base != "be":
                yield from (Role(word, "done to", verb.word) for word in _own_words(child))
            yield from self.clause(Tree("S", (child,)), subject)

    def _prepositional(self, tree: Tree, subject: list[int]) -> Iterator[Role]:
        name = self._words[tree.children[0].word]
        last = tree.children[-1]
        while last.label == "PP" and len(last.children) > 1:  # "out of the nucleus", "than through air"
            last = last.children[-1]
        if last.label == "NP" and name not in _TWO_WAY and name != "by":
            yield from (Role(word, _SAME_PREPOSITION.get(name, name)) for word in _own_words(last))
        yield from self.clause(Tree("S", (last,)), subject) if last.children else ()


def _own_words(phrase: Tree) -> list[int]:
    """A noun phrase's words, without those of the clauses that hang from it."""
    if phrase.word >= 0:
        return [phrase.word]
    return [
        word
        for child in phrase.children
        if child.label not in ("SBAR", "VP", "S")
        for word in _own_words(child)
    ]
