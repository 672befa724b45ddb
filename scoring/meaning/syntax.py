"""Phrase-structure trees: a top-down parser over part-of-speech tags, which stands in for Charniak's.

It takes one pass, never backtracks and never fails: a word that fits no rule hangs from its sentence. Labels
are the Penn Treebank's, and verb phrases nest as they do there: (VP did not (VP chase (NP the dog))).
"""

from collections.abc import Container, Iterator, Sequence

from msgspec import Struct

from scoring.text.stopwords import AUXILIARIES

SUBORDINATORS = frozenset(
    "because since although though while whereas if unless when whenever once until after before as so "
    "where that whether".split()
)
_RELATIVES = frozenset({"that", "which", "who", "whom", "whose"})
_HELPERS = AUXILIARIES | {"get", "gets", "got", "getting"}
_FINITE = ("VBD", "VBP", "VBZ", "MD")
_BEFORE_NOUNS = ("DT", "PDT", "PRP$", "JJ", "CD")
_PREPOSITIONS = ("IN", "TO")
_LOOK_AHEAD = 9


class Tree(Struct, frozen=True):
    label: str
    children: tuple["Tree", ...] = ()
    word: int = -1
    """A leaf's position in its text."""

    def nodes(self) -> Iterator["Tree"]:
        """In preorder."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def words(self) -> list[int]:
        return [node.word for node in self.nodes() if node.word >= 0]

    def __str__(self) -> str:
        return f"({self.label} {' '.join(map(str, self.children))})" if self.children else self.label


def parse(words: Sequence[str], tags: Sequence[str], pauses: Container[int], sentence: range) -> Tree:
    """The tree of the words at the positions `sentence`. `pauses` are the positions that follow a comma."""
    return _Parser(words, tags, pauses, sentence).sentence()


class _Parser:
    def __init__(
        self, words: Sequence[str], tags: Sequence[str], pauses: Container[int], span: range
    ) -> None:
        self._words, self._tags, self._pauses = words, tags, pauses
        self._at, self._end = span.start, span.stop

    def sentence(self) -> Tree:
        parts: list[Tree] = []
        while self._tag():
            clause = self._clause()
            parts.append(clause if clause.children else self._take())
        children = parts[0].children if len(parts) == 1 and parts[0].children else tuple(parts)
        return Tree("S", (*children, Tree(".")))

    def _clause(self) -> Tree:
        parts = []
        while self._tag() and not self._opens_verb():
            if self._opens_subordinate():
                parts.append(self._subordinate())
            elif self._is(_PREPOSITIONS):
                parts.append(self._prepositional())
            elif self._opens_noun():
                parts.append(self._noun_phrase(subject=True))
            elif self._is("RB"):
                parts.append(Tree("ADVP", (self._take(),)))
            else:
                return Tree("S", tuple(parts))
        if self._is("VBG") and not parts:  # "Burning coal releases soot": a verb phrase as the subject
            parts.append(Tree("S", (self._verb_phrase(),)))
        if self._opens_verb():
            parts.append(self._verb_phrases())
        return Tree("S", tuple(parts))

    def _subordinate(self) -> Tree:
        links = [self._take()]
        if self._word() == "that" and self._words[self._at - 1] == "so":
            links.append(self._take())
        clause = self._clause()
        return Tree("SBAR", (*links, clause) if clause.children else tuple(links))

    def _verb_phrases(self) -> Tree:
        parts = [self._verb_phrase()]
        while self._is("CC") and self._opens_verb(1):
            parts += [self._take(), self._verb_phrase()]
        return parts[0] if len(parts) == 1 else Tree("VP", tuple(parts))

    def _verb_phrase(self) -> Tree:
        parts = self._run("RB")
        helps = self._word() in _HELPERS or self._is(("MD", "TO"))
        parts.append(self._take())
        if helps and self._opens_verb():
            return Tree("VP", (*parts, *self._run("RB"), self._verb_phrases()))
        while complement := self._complement():
            parts.append(complement)
        return Tree("VP", tuple(parts))

    def _complement(self) -> Tree | None:
        if self._opens_subordinate():
            return self._subordinate()
        if self._at in self._pauses and not self._is("VBG"):
            return None
        if self._is("VBG") or (self._is("TO") and self._opens_verb(1)):
            return Tree("S", (self._verb_phrases(),))
        if self._is(_PREPOSITIONS):
            return self._prepositional()
        if self._opens_noun():
            return self._noun_phrase()
        if self._is(("RB", "RP")) and not self._opens_verb():
            return Tree("ADVP", tuple(self._run(("RB", "RP"))))
        return self._verb_phrase() if self._tag() in ("VB", "VBN") else None

    def _prepositional(self) -> Tree:
        parts = [self._take()]
        if self._is(_PREPOSITIONS) and not self._opens_subordinate():
            parts.append(self._prepositional())
        elif self._is("VBG"):
            parts.append(Tree("S", (self._verb_phrases(),)))
        elif self._opens_noun():
            parts.append(self._noun_phrase())
        return Tree("PP", tuple(parts))

    def _noun_phrase(self, *, subject: bool = False) -> Tree:
        parts = [self._bare_noun_phrase()]
        while True:
            if self._word() == "of" or (subject and self._is("IN") and not self._opens_subordinate()):
                parts.append(self._prepositional())
            elif self._word() in _RELATIVES and (self._word() != "that" or self._opens_verb(1)):
                parts.append(self._subordinate())
            elif self._is("CC") and self._opens_noun(1) and (subject or not self._opens_clause(1)):
                parts += [self._take(), self._bare_noun_phrase()]
            elif subject and self._is(("VBN", "VBG")) and self._opens_clause(1):
                parts.append(self._verb_phrase())
            else:
                return parts[0] if len(parts) == 1 else Tree("NP", tuple(parts))

    def _bare_noun_phrase(self) -> Tree:
        if self._tag() in ("PRP", "EX"):
            return Tree("NP", (self._take(),))
        parts = self._run(("PDT", "DT", "PRP$"))
        while self._is(("JJ", "CD")) or self._modifies(follows=bool(parts)):
            parts.append(self._take())
        nouns = self._run(("NN", "FW"))
        only_adjectives = not nouns and parts[-1].label.startswith("JJ") and not parts[0].label.endswith("DT")
        return Tree("ADJP" if only_adjectives else "NP", (*parts, *nouns))

    def _modifies(self, *, follows: bool) -> bool:
        """Whether an adverb or a participle belongs to the noun phrase: "very cold", "the melting ice"."""
        if self._is("RB"):
            return self._is("JJ", 1)
        return follows and self._is(("VBG", "VBN")) and self._is(("NN", "JJ"), 1)

    def _opens_noun(self, ahead: int = 0) -> bool:
        return self._is((*_BEFORE_NOUNS, "NN", "FW", "PRP", "EX"), ahead)

    def _opens_verb(self, ahead: int = 0) -> bool:
        while self._is("RB", ahead):
            ahead += 1
        return self._is(("VB", "MD"), ahead)

    def _opens_subordinate(self) -> bool:
        if self._is(("WDT", "WP", "WRB")):
            return True
        return self._word() in SUBORDINATORS and not self._is("DT") and self._opens_clause(1)

    def _opens_clause(self, ahead: int) -> bool:
        """Whether a finite verb comes before the next comma or linking word."""
        for offset in range(ahead, ahead + _LOOK_AHEAD):
            if self._is(_FINITE, offset):
                return True
            links = self._word(offset) in SUBORDINATORS or self._word(offset) in _RELATIVES
            if offset > ahead and (links or self._at + offset in self._pauses):
                break
        return False

    def _run(self, tags: str | tuple[str, ...]) -> list[Tree]:
        leaves: list[Tree] = []
        while self._is(tags) and not (leaves and self._at in self._pauses):
            leaves.append(self._take())
        return leaves

    def _take(self) -> Tree:
        self._at += 1
        return Tree(self._tags[self._at - 1], word=self._at - 1)

    def _is(self, tags: str | tuple[str, ...], ahead: int = 0) -> bool:
        return self._tag(ahead).startswith(tags)

    def _tag(self, ahead: int = 0) -> str:
        return self._tags[self._at + ahead] if self._at + ahead < self._end else ""

    def _word(self, ahead: int = 0) -> str:
        return self._words[self._at + ahead] if self._at + ahead < self._end else ""
