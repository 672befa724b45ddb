"""WordNet 3.0 through nltk's reader, as frozen values that any thread may ask for."""

import io
import re
import threading
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from scoring.text.lexicon import PARTS_OF_SPEECH, WORDNET_FILES, Pos, lemma, lemmas
from scoring.text.packaged import wordnet_file

SenseId = tuple[str, int]

_CODES = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
# nltk's reader seeks in shared streams.
_LOCK = threading.RLock()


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


@lru_cache(maxsize=50_000)
def senses(word: str, pos: Pos | None = None) -> tuple[Sense, ...]:
    """The senses of a word or phrase, inflected or not, commonest first within a part of speech."""
    return tuple(sense(_id(entry.synset())) for entry in _entries(word, pos))


@lru_cache(maxsize=50_000)
def sense(sense_id: SenseId) -> Sense:
    with _LOCK:
        synset = _reader().synset_from_pos_and_offset(*sense_id)
        return Sense(
            id=sense_id,
            words=_names(synset.lemmas()),
            written=tuple(name.replace("_", " ") for name in synset.lemma_names()),
            gloss="; ".join([synset.definition(), *synset.examples()]),
            topic=synset.lexname(),
            parents=_ids(synset.hypernyms() + synset.instance_hypernyms()),
            parts=_ids(synset.part_meronyms() + synset.substance_meronyms() + synset.member_meronyms()),
            similar=_ids(synset.similar_tos()),
        )


@lru_cache(maxsize=50_000)
def depth(of: Sense) -> int:
    """A noun's steps from the top of its hierarchy. That of verbs has a cycle."""
    return min((1 + depth(sense(parent)) for parent in of.parents), default=0)


def synonyms(word: str, pos: Pos | None = None) -> frozenset[str]:
    return frozenset(other for found in senses(word, pos) for other in found.words) - {word}


@lru_cache(maxsize=50_000)
def antonyms(word: str, pos: Pos | None = None) -> frozenset[str]:
    with _LOCK:
        return frozenset(_names(other for entry in _entries(word, pos) for other in entry.antonyms()))


@lru_cache(maxsize=50_000)
def derivations(word: str, pos: Pos | None = None) -> frozenset[str]:
    """Words of other parts of speech from the same root: diffuse for diffusion."""
    with _LOCK:
        related = (entry.derivationally_related_forms() + entry.pertainyms() for entry in _entries(word, pos))
        return frozenset(_names(other for others in related for other in others))


@lru_cache(maxsize=50_000)
def sense_share(word: str, of: Sense) -> float:
    """The chance that a word or phrase is meant in this sense, from WordNet's counts in tagged text."""
    counts = _tagged_counts()
    weights = {
        each.id: counts.get((lemma(word, pos).replace(" ", "_"), each.id[1]), 0) + 1 / (1 + rank)
        for pos in PARTS_OF_SPEECH
        for rank, each in enumerate(senses(word, pos))
    }
    return weights.get(of.id, 0) / (sum(weights.values()) or 1)


def glosses() -> Iterator[tuple[tuple[str, ...], str]]:
    """Every synset's words and gloss, read straight from the files, which is ten times as quick."""
    for name in WORDNET_FILES.values():
        for line in wordnet_file(f"data.{name}").read_text("ascii").splitlines():
            if not line.startswith(" "):
                head, _, gloss = line.partition(" | ")
                fields = head.lower().split()
                names = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                yield tuple(name.partition("(")[0].replace("_", " ") for name in names), gloss.strip()


@cache
def _tagged_counts() -> dict[tuple[str, int], int]:
    rows = re.findall(
        r"^([^%]+)%\S+ (\d+) \d+ ([1-9]\d*)$", wordnet_file("index.sense").read_text("ascii"), re.M
    )
    return {(word, int(offset)): int(count) for word, offset, count in rows}


def _entries(word: str, pos: Pos | None) -> list[Any]:
    with _LOCK:
        return [
            entry
            for part in ((pos,) if pos else PARTS_OF_SPEECH)
            for base in lemmas(word, part) or [word.replace(" ", "_")]
            for entry in _reader().lemmas(base, _CODES[part])
        ]


def _id(synset: Any) -> SenseId:
    return synset.pos().replace("s", "a"), synset.offset()


def _ids(synsets: Iterable[Any]) -> tuple[SenseId, ...]:
    return tuple(sorted(map(_id, synsets)))


def _names(entries: Iterable[Any]) -> tuple[str, ...]:
    return tuple(entry.name().lower().replace("_", " ") for entry in entries)


class _Index:
    """nltk's map from a lemma to its synsets, read as it is asked for. Reading it all takes a second."""

    def __init__(self, satellites: set[int]) -> None:
        self._satellites = satellites
        # Each file is in alphabetical order, after a licence whose lines start with a space.
        self._files = [
            wordnet_file(f"index.{name}").read_text("ascii").splitlines() for name in WORDNET_FILES.values()
        ]

    def __contains__(self, lemma: str) -> bool:
        return bool(self[lemma])

    def __getitem__(self, lemma: str) -> dict[str, list[int]]:
        offsets = {}
        for lines in self._files if lemma else ():
            at = bisect_left(lines, f"{lemma} ", hi=len(lines) - 1)
            name, code, count, *rest = lines[at].split()
            if name == lemma:
                offsets[code] = list(map(int, rest[-int(count) :]))
        if "a" in offsets:
            offsets["s"] = [offset for offset in offsets["a"] if offset in self._satellites]
        return offsets


@cache
def _reader() -> Any:
    import nltk  # As in `stems`.
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class PackagedWordNet(WordNetCorpusReader):  # type: ignore[misc]
        def _load_lemma_pos_offset_map(self) -> None:
            self._lemma_pos_offset_map = _Index(self.satellite_offsets)

        def open(self, name: str) -> io.TextIOWrapper:
            # The packaged files have CRLF line ends, but their offsets count LF alone.
            data = wordnet_file(name).read_bytes().replace(b"\r\n", b"\n")
            return io.TextIOWrapper(io.BytesIO(data), "ascii")

        def map_wn(self, version: str = "") -> None:
            """Other languages' wordnets are not used, so no mapping to them is loaded."""

    folder = str(wordnet_file(""))
    nltk.data.path.append(folder)  # nltk reads a corpus only from a folder on its data path
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return PackagedWordNet(nltk.data.FileSystemPathPointer(folder), None)
