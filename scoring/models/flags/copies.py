"""Finding the words of a response that repeat its own earlier words, or the question's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from scoring.models.flags.screen import Screen
from scoring.text.tokens import STOP, tokenize

Stretch = tuple[int, int]
"""From one word's position up to another's."""

_LONG_REPEAT = 20
_LONG_PROMPT_COPY = 40
_LONG_PASSAGE_COPY = 100  # Items often ask for a quotation.


def repeats(words: Sequence[str]) -> list[Stretch]:
    """Sentences said before, and runs said again at once. "A is on and B is on" is neither."""
    pairs = list(pairwise(words))
    if len(set(pairs)) > len(pairs) - 2:
        return []
    found = []
    said = set()
    for start, end in _runs([word != STOP for word in words]):
        sentence = tuple(words[start:end])
        if sentence in said and len(sentence) > 2:
            found.append((start, end))
        said.add(sentence)
    if len(set(pairs)) < max(0.75 * len(pairs), len(pairs) - _LONG_REPEAT):
        found += _echoes(words)
    return found


def _echoes(words: Sequence[str]) -> Iterator[Stretch]:
    places = [place for place, word in enumerate(words) if word != STOP]
    plain = [words[place] for place in places]
    last: dict[str, int] = {}
    distances: Counter[int] = Counter()
    for at, word in enumerate(plain):
        distances[at - last.get(word, at)] += 1
        last[word] = at
    del distances[0]
    for period, _ in distances.most_common(3):
        for start, end in _runs([a == b for a, b in zip(plain, plain[period:], strict=False)]):
            if end - start >= min(max(period, 3), _LONG_REPEAT) and not "".join(plain[start:end]).isdigit():
                yield places[start + period], places[end - 1 + period] + 1


class Question:
    """An item's prompt and passage, ready to be looked for."""

    def __init__(self, screen: Screen) -> None:
        prompt, passage, rubric = (
            [token.text for token in tokenize(text)]
            for text in (screen.prompt, screen.stimulus, screen.rubric)
        )
        self._prompt = set(_triples([word for word in prompt if word != STOP]))
        self._passage = set(_triples([word for word in passage if word != STOP])) - self._prompt
        self._rubric = f" {' '.join(rubric)} "
        self._whole = [word for word in prompt if word != STOP]
        # What is asked comes last. Sentences before it set the scene, and an honest answer may quote one.
        asked = [prompt[start:end] for start, end in _runs([word != STOP for word in prompt])][-2:]
        self._asked = [ask for ask in [self._whole, *asked] if len(ask) > 2 and not self._is_answer(ask)]

    def copies(self, words: Sequence[str]) -> tuple[list[Stretch], bool]:
        """The stretches pasted from the question, and whether nearly all of the response is found there."""
        plain = [word for word in words if word != STOP]
        if plain == self._whole and not self._is_answer(plain):
            return [(0, len(words))], True
        triples = _triples(plain)
        in_prompt, in_passage = (
            list(map(source.__contains__, triples)) for source in (self._prompt, self._passage)
        )
        copied = sum(in_prompt), sum(in_passage)
        if not any(copied):
            return [], False
        found = []
        for ask in self._asked:
            if copied[0] >= len(ask) - 2 and f" {' '.join(ask)} " in f" {' '.join(plain)} ":
                starts = (at for at, word in enumerate(plain) if word == ask[0])
                found += [(at, at + len(ask)) for at in starts if plain[at : at + len(ask)] == ask]
        for marks, limit in ((in_prompt, _LONG_PROMPT_COPY), (in_passage, _LONG_PASSAGE_COPY)):
            if sum(copied) >= limit:
                either = (
                    marks if marks is in_prompt else [a or b for a, b in zip(in_prompt, marks, strict=True)]
                )
                found += [(start, end + 2) for start, end in _runs(either) if end - start >= limit]
        only = (
            copied[0] >= max(6, 0.9 * len(triples)) or sum(copied) >= max(30, 0.9 * len(triples))
        ) and not self._is_answer(plain)
        places = [place for place, word in enumerate(words) if word != STOP] if found else []
        return [(places[start], places[end - 1] + 1) for start, end in found], only

    def _is_answer(self, words: Sequence[str]) -> bool:
        """A question may offer statements to choose from, and then the rubric names the right one."""
        return f" {' '.join(words)} " in self._rubric and list(words) != self._whole


def _triples(words: Sequence[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _runs(marks: Sequence[bool]) -> Iterator[Stretch]:
    start = 0
    for marked, run in groupby(marks):
        end = start + len(list(run))
        if marked:
            yield start, end
        start = end
