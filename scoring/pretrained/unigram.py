"""The inference model's tokenizer: a word's likeliest pieces under a unigram model (Kudo 2018), by Viterbi.

It gives the ids that `tokenizers` gives, whose tree of these 128,000 pieces takes over 100 MB in a process.
"""

import json
import math
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count
from pathlib import Path

from numpy.typing import ArrayLike

from scoring.arrays import mapped_tables
from scoring.pretrained.hub import file_digest

_FIRST, _SEPARATOR, _UNKNOWN = "[CLS]", "[SEP]", "[UNK]"
_UNKNOWN_PENALTY = 10  # SentencePiece's, below the log probability of the rarest piece
_REMEMBERED_WORDS = 20_000


class UnigramTokenizer:
    """From a DeBERTa-v3 `tokenizer.json`. Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        names = "pieces", "log_probabilities", "settings"
        folder = f"unigram-1-{file_digest(path).hex()[:16]}"
        pieces, log_probabilities, settings = mapped_tables(folder, names, partial(_tables, path))
        self._ids = dict(zip(pieces.item().decode().split("\0"), count()))
        self._log_probabilities = log_probabilities.data
        self._of_unknown = float(log_probabilities.min()) - _UNKNOWN_PENALTY
        self._longest = max(map(len, self._ids))
        library = Tokenizer.from_buffer(settings.item())
        self._normalizer, self._pre_tokenizer = library.normalizer, library.pre_tokenizer
        added = json.loads(settings.item())["added_tokens"]
        self._markers = {each["content"]: each["id"] for each in added if not each["normalized"]}
        self._marker = re.compile(f"({'|'.join(map(re.escape, self._markers))})")
        self._word_ids = lru_cache(_REMEMBERED_WORDS)(self._likeliest)

    def pair(self, first: str, second: str, most: int) -> list[int]:
        """The ids of two texts as one input. To fit in `most`, the longer loses its end first."""
        one, other = list(self._text_ids(first)), list(self._text_ids(second))
        opening, separator = self._markers[_FIRST], self._markers[_SEPARATOR]
        shorter, longer = sorted((one, other), key=len)
        room = most - 3
        del shorter[room // 2 :]
        del longer[room - len(shorter) :]
        return [opening, *one, separator, *other, separator]

    def _text_ids(self, text: str) -> Iterator[int]:
        for part in self._marker.split(text):
            if part in self._markers:
                yield self._markers[part]
                continue
            for at, stretch in enumerate(self._normalizer.normalize_str(part).split(_UNKNOWN)):
                if at:
                    yield self._ids[_UNKNOWN]
                for word, _ in self._pre_tokenizer.pre_tokenize_str(stretch):
                    yield from self._word_ids(word)

    def _likeliest(self, word: str) -> list[int]:
        """Of equals, that with the longest last piece. A run of unknown characters is one piece."""
        unknown = self._ids[_UNKNOWN]
        # For each beginning of the word: its log probability, and its last piece's start and id.
        best = [(0.0, 0, unknown)] + [(-math.inf, 0, unknown)] * len(word)
        for start in range(len(word)):
            for end in range(start + 1, min(start + self._longest, len(word)) + 1):
                piece = self._ids.get(word[start:end], unknown)
                if piece != unknown or end == start + 1:
                    own = self._of_unknown if piece == unknown else self._log_probabilities[piece]
                    if (total := best[start][0] + own) > best[end][0]:
                        best[end] = total, start, piece
        backward: list[int] = []
        end = len(word)
        while end:
            _, end, piece = best[end]
            if piece != unknown or backward[-1:] != [unknown]:
                backward.append(piece)
        return backward[::-1]


def _tables(path: Path) -> list[ArrayLike]:
    """By way of the library, which rounds the file's numbers in its own way. That decides ties."""
    from tokenizers import Tokenizer

    settings = json.loads(Tokenizer.from_file(str(path)).to_str())
    pieces, log_probabilities = zip(*settings["model"]["vocab"], strict=True)
    settings["model"] |= {"vocab": [[_UNKNOWN, 0]], "unk_id": 0}
    return ["\0".join(pieces).encode(), log_probabilities, json.dumps(settings).encode()]
