"""A source or a response, read once: repaired, tagged and parsed."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import accumulate, islice, pairwise

from scoring.meaning.kinship import root
from scoring.meaning.roles import Role, roles
from scoring.meaning.syntax import Tree, parse
from scoring.text.lexicon import frequencies, is_word
from scoring.text.normal import Normaliser, NormalText, Repair
from scoring.text.spelling import Speller
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tags import tag
from scoring.text.tokens import STOP, Span, tokenize

# Students write without full stops. A longer run of words is cut, which also bounds the depth of its tree.
_LONGEST_SENTENCE = 60
_EVERYDAY_WORDS = 20_000
_SHORTHAND = {
    "U": "you", "ur": "your", "R": "are", "cuz": "because", "becuz": "because", "bc": "because",
    "coz": "because", "alot": "a lot", "thru": "through", "tho": "though", "ppl": "people", "wen": "when",
    "nite": "night", "gonna": "going to", "gotta": "have to", "wanna": "want to", "theres": "there is",
    "thats": "that is", "theyre": "they are", "wernt": "were not", "dosent": "does not", "dosnt": "does not",
}  # fmt: skip


class SourceSpeller(Speller):
    """Repairs toward the source's words first. A paraphrase brings words of its own, so then toward any."""

    def _repair(self, word: str) -> tuple[str, ...]:
        everyday = _everyday().known
        if word in self.known or word in everyday or word in _SHORTHAND:
            return (word,)
        # "Biger", "stoped" and "coper" pass for regular forms of other words.
        doubled = {
            word[: at + 1] + word[at:] for at in range(2, min(len(word), 20) - 1) if word[at] not in "aeiou"
        }
        if meant := doubled & self.terms or (word not in frequencies() and doubled & everyday):
            return (min(meant),)
        repaired = super()._repair(word)
        return repaired if repaired != (word,) or is_word(word) else _everyday().repair(word)


class PassageReader:
    """Reads a source and the responses to it. `accepted` maps alternatives to their head words."""

    def __init__(self, source: str, accepted: Mapping[str, str]) -> None:
        speller = SourceSpeller.learn([source, *accepted], [])
        shorthand = {typed: meant for typed, meant in _SHORTHAND.items() if typed not in speller.terms}
        self._as_written = Normaliser(speller, shorthand)
        self._as_meant = Normaliser(speller, shorthand | dict(accepted)) if accepted else None

    def read(self, text: str) -> tuple["Passage", "Passage"]:
        """In the student's own words, and with accepted alternatives read as their head words.

        Meaning is judged on the second. Copying is judged on the first, since an alternative is no copy.
        """
        tokens = tokenize(text)
        written = Passage(self._as_written.normalise(text, tokens))
        meant = self._as_meant.normalise(text, tokens) if self._as_meant else written.normal
        return written, written if meant.words == written.normal.words else Passage(meant)


class Passage:
    """Everything is by position in `words`, which holds no full stops."""

    def __init__(self, normal: NormalText) -> None:
        self.normal = normal
        self.tokens = tokens = [token for token in normal.tokens if token.text != STOP]
        self.words = [token.text for token in tokens]
        self.spans = [Span(token.start, token.end) for token in tokens]
        self.roots = [root(word) for word in self.words]
        self.content = [
            at for at, word in enumerate(self.words) if word not in STOP_WORDS and word not in NEGATORS
        ]
        self.sentences = list(_sentences(normal))
        gaps = (normal.typed[one.end : other.start] for one, other in pairwise(tokens))
        self.pauses = frozenset(at for at, gap in enumerate(gaps, 1) if any(mark in gap for mark in ",:(—"))
        self.changes = _apart(normal.repairs, normal.replacements)

    @cached_property
    def tags(self) -> list[str]:
        return [
            penn for sentence in self.sentences for penn in tag(self.words[sentence.start : sentence.stop])
        ]

    @cached_property
    def trees(self) -> list[Tree]:
        return [parse(self.words, self.tags, self.pauses, sentence) for sentence in self.sentences]

    @cached_property
    def tree(self) -> Tree:
        return self.trees[0] if len(self.trees) == 1 else Tree("S", tuple(self.trees))

    @cached_property
    def roles(self) -> list[Role]:
        return [role for tree in self.trees for role in roles(tree, self.words)]

    @cached_property
    def clean(self) -> str:
        """What the pretrained models read: the text as typed, with its repairs made."""
        parts, at = [], 0
        for change in self.changes:
            parts += [self.normal.typed[at : change.span.start], change.repaired]
            at = change.span.end
        return "".join([*parts, self.normal.typed[at:]]).encode(errors="replace").decode()

    @cached_property
    def clean_spans(self) -> list[Span]:
        """Where each word lies in `clean`."""
        ends = [change.span.end for change in self.changes]
        growth = (len(change.repaired) - change.span.end + change.span.start for change in self.changes)
        shifts = [0, *accumulate(growth)]
        return [Span(*(at + shifts[bisect_right(ends, at)] for at in (s.start, s.end))) for s in self.spans]

    def quote(self, first: int, last: int) -> str:
        return self.normal.typed[self.spans[first].start : self.spans[last].end]


def _sentences(normal: NormalText) -> Iterator[range]:
    start = end = 0
    for word in [*(token.text for token in normal.tokens), STOP]:
        end += word != STOP
        if end > start and (word == STOP or end - start == _LONGEST_SENTENCE):
            yield range(start, end)
            start = end


def _apart(repairs: list[Repair], replacements: list[Repair]) -> list[Repair]:
    """In order and not overlapping. Where a word was repaired and then replaced, the replacement stands."""
    kept: list[Repair] = []
    for change in sorted([*replacements, *repairs], key=lambda change: (change.span.start, -change.span.end)):
        if not kept or change.span.start >= kept[-1].span.end:
            kept.append(change)
    return kept


@cache
def _everyday() -> Speller:
    return Speller(list(islice(frequencies(), _EVERYDAY_WORDS)), ())
