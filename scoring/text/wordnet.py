"""WordNet 3.0, as frozen values that any thread may ask for.

Its files are sorted, so a line is found by binary search, and none is read whole. Their format is in
WordNet's manual, under wndb(5WN) and senseidx(5WN).
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from mmap import ACCESS_READ, mmap

from msgspec import Struct

from scoring.text.lexicon import PARTS_OF_SPEECH, WORDNET_FILES, Pos, lemma, lemmas
from scoring.text.packaged import wordnet_file

SenseId = tuple[str, int]

_CODES = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_DATA_FILES = {_CODES[pos]: f"data.{name}" for pos, name in WORDNET_FILES.items()}
_EXAMPLE = re.compile(r'"([^"]*)"')
# Of WordNet's sentence frames, such as "Something ----s" and "Somebody ----s Adjective".
_INTRANSITIVE_FRAMES = frozenset("01 02 03 04 06 07 22".split())


class Sense(Struct, frozen=True):
    """A synset. Words are in lower case, with spaces inside phrases."""

    id: SenseId
    words: tuple[str, ...]
    written: tuple[str, ...]
    """The same words with their capitals."""
    gloss: str
    """The definition and the examples."""
    topic: str
    """WordNet's broad category, such as noun.animal."""
    parents: tuple[SenseId, ...]
    parts: tuple[SenseId, ...]
    similar: tuple[SenseId, ...]
    """Adjectives of nearly the same meaning."""
    is_transitive: bool
    """Whether it is a verb that cannot do without an object."""


class _Link(Struct, frozen=True, gc=False):
    """A pointer from one word of a synset to one word of another, each by its place."""

    symbol: str
    word: int
    target: SenseId
    target_word: int


@lru_cache(maxsize=50_000)
def senses(word: str, pos: Pos | None = None) -> tuple[Sense, ...]:
    """The senses of a word or phrase, inflected or not, commonest first within a part of speech."""
    return tuple(sense(sense_id) for sense_id, _ in _entries(word, pos))


def sense(sense_id: SenseId) -> Sense:
    return _synset(sense_id)[0]


@lru_cache(maxsize=50_000)
def depth(of: Sense) -> int:
    """A noun's steps from the top of its hierarchy. That of verbs has a cycle."""
    return min((1 + depth(sense(parent)) for parent in of.parents), default=0)


def synonyms(word: str, pos: Pos | None = None) -> frozenset[str]:
    return frozenset(other for found in senses(word, pos) for other in found.words) - {word}


@lru_cache(maxsize=50_000)
def antonyms(word: str, pos: Pos | None = None) -> frozenset[str]:
    return _linked(word, pos, "!")


@lru_cache(maxsize=50_000)
def derivations(word: str, pos: Pos | None = None) -> frozenset[str]:
    """Words of other parts of speech from the same root: diffuse for diffusion."""
    return _linked(word, pos, "+", "\\")


@lru_cache(maxsize=50_000)
def sense_share(word: str, of: Sense) -> float:
    """The chance that a word or phrase is meant in this sense, from WordNet's counts in tagged text."""
    weights = {}
    for pos in PARTS_OF_SPEECH:
        rows = map(str.split, _lines("index.sense", f"{lemma(word, pos).replace(' ', '_')}%"))
        counts = {int(offset): int(count) for _, offset, _, count in rows if count != "0"}
        for rank, each in enumerate(senses(word, pos)):
            weights[each.id] = counts.get(each.id[1], 0) + 1 / (1 + rank)
    return weights.get(of.id, 0) / (sum(weights.values()) or 1)


def part_of_speech_share(word: str, pos: Pos) -> float:
    """The chance that a word is meant as this part of speech."""
    return sum(sense_share(word, each) for each in senses(word, pos))


def glosses() -> Iterator[tuple[tuple[str, ...], str]]:
    """Every synset's words and gloss."""
    for name in _DATA_FILES.values():
        for line in wordnet_file(name).read_text("ascii").splitlines():
            if not line.startswith(" "):
                head, _, gloss = line.partition(" | ")
                yield _written(head.lower().split()), gloss.strip()


def _entries(word: str, pos: Pos | None) -> Iterator[tuple[SenseId, int]]:
    """Each synset that has a dictionary form of the word, with that form's place in it."""
    for part in (pos,) if pos else PARTS_OF_SPEECH:
        for base in lemmas(word, part) or [word.lower().replace(" ", "_")] * bool(word):
            for line in _lines(f"index.{WORDNET_FILES[part]}", f"{base} "):
                _, code, count, *rest = line.split()
                for sense_id in ((code, int(offset)) for offset in rest[-int(count) :]):
                    words = enumerate(sense(sense_id).words)
                    yield from ((sense_id, at) for at, own in words if own == base.replace("_", " "))


def _linked(word: str, pos: Pos | None, *symbols: str) -> frozenset[str]:
    return frozenset(
        sense(link.target).words[link.target_word]
        for sense_id, at in _entries(word, pos)
        for link in _synset(sense_id)[1]
        if link.word == at and link.symbol in symbols
    )


@lru_cache(maxsize=50_000)
def _synset(sense_id: SenseId) -> tuple[Sense, tuple[_Link, ...]]:
    head, _, gloss = next(_lines(_DATA_FILES[sense_id[0]], f"{sense_id[1]:08} ")).partition("|")
    fields = head.split()
    written = _written(fields)
    count, *rest = fields[4 + 2 * len(written) :]
    links = []
    related: dict[str, set[SenseId]] = {}
    for symbol, offset, code, ends in (rest[at : at + 4] for at in range(0, 4 * int(count), 4)):
        if ends == "0000":
            related.setdefault(symbol, set()).add((code, int(offset)))
        else:
            links.append(_Link(symbol, int(ends[:2], 16) - 1, (code, int(offset)), int(ends[2:], 16) - 1))

    frames = rest[4 * int(count) + 2 :: 3]

    def targets(*symbols: str) -> tuple[SenseId, ...]:
        return tuple(sorted(target for symbol in symbols for target in related.get(symbol, ())))

    return Sense(
        id=sense_id,
        words=tuple(map(str.lower, written)),
        written=written,
        gloss="; ".join([_EXAMPLE.sub("", gloss).strip().strip("; "), *_EXAMPLE.findall(gloss)]),
        topic=next(_lines("lexnames", fields[1])).split()[1],
        parents=targets("@", "@i"),
        parts=targets("%p", "%s", "%m"),
        similar=targets("&"),
        is_transitive=bool(frames) and _INTRANSITIVE_FRAMES.isdisjoint(frames),
    ), tuple(links)


def _written(fields: list[str]) -> tuple[str, ...]:
    """The words of a synset's line, without the marks of where an adjective may stand."""
    return tuple(
        name.partition("(")[0].replace("_", " ") for name in fields[4 : 4 + 2 * int(fields[3], 16) : 2]
    )


def _lines(name: str, prefix: str) -> Iterator[str]:
    """Those of a file that start so. The packaged files have CRLF line ends, so offsets are no guide."""
    file, wanted = _mapped(name), prefix.encode(errors="replace")

    def beginning(at: int) -> bytes:
        start = file.rfind(b"\n", 0, at) + 1
        return file[start : start + len(wanted)]

    start = bisect_left(range(len(file)), wanted, key=beginning)
    while file[start : start + len(wanted)] == wanted:
        end = file.find(b"\n", start) + 1 or len(file)
        yield file[start:end].decode()
        start = end


@cache
def _mapped(name: str) -> mmap:
    with wordnet_file(name).open("rb") as file:
        return mmap(file.fileno(), 0, access=ACCESS_READ)
