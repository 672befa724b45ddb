"""Finding the words of a response that repeat its own earlier words, or the question's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from scoring.screening.screen import Screen, words_of
from scoring.screening.stretches import Stretch
from scoring.text.tokens import STOP

_LONG_REPEAT = 20
_LONG_PROMPT_COPY = 40
_LONG_PASSAGE_COPY = 100  # Items often ask for a quotation.
# A response is only a copy if this share of its trigrams, and so many, are the prompt's or the passage's.
_NEARLY_ALL, _MIN_PROMPT_TRIGRAMS, _MIN_PASSAGE_TRIGRAMS = 0.9, 6, 30
_ECHO_ONE_IN, _ECHO_PERIODS = 5, 3  # look for echoes if one bigram in 5 repeats, at the 3 commonest distances
_MAX_TAKEN_UP = 8


def repeats(words: Sequence[str]) -> list[Stretch]:
    """Sentences said before, and runs said again at once. "A is on and B is on" is neither."""
    again = len(words) - 1 - len(set(pairwise(words)))
    if again < 1:
        return []
    found = []
    said = set()
    for start, end in _sentences(words) if again > 1 else ():
        sentence = tuple(words[start:end])
        if sentence in said and len(sentence) > 2:
            found.append((start, end))
        said.add(sentence)
    if again >= min(len(words) / _ECHO_ONE_IN, _LONG_REPEAT):
        echoes = _with_stops(words, _echoes([word.lower() for word in words if word != STOP]))
        found += [echo for echo in echoes if not _takes_up(words, *echo)]
    return found


def _takes_up(words: Sequence[str], start: int, end: int) -> bool:
    """Whether a sentence only opens with the last one's closing words: "It heats the air. The air rises"."""
    opens = words[start - 1] == STOP and STOP not in words[start : end + 1]
    return opens and end < len(words) and end - start < _MAX_TAKEN_UP


def _echoes(words: Sequence[str]) -> Iterator[Stretch]:
    last: dict[str, int] = {}
    distances: Counter[int] = Counter()
    for at, word in enumerate(words):
        if word in last:
            distances[at - last[word]] += 1
        last[word] = at
    for period, _ in distances.most_common(_ECHO_PERIODS):
        shortest = min(max(period, 3), _LONG_REPEAT, max(len(words) - period, period, 2))
        for start, end in _runs([a == b for a, b in zip(words, words[period:], strict=False)]):
            # Numbers and letters may well repeat in a right answer: 1 0 1 0 1 0.
            if end - start >= shortest and any(len(word) > 1 and word.isalpha() for word in words[start:end]):
                yield start + period, end + period


class PromptCopies:
    """Finds an item's prompt and passage in a response, by word trigrams."""

    def __init__(self, screen: Screen) -> None:
        prompt, passage, rubric = map(words_of, (screen.prompt, screen.stimulus, screen.rubric))
        self._whole = [word for word in prompt if word != STOP]
        self._prompt = set(_trigrams(self._whole))
        self._either = self._prompt | set(_trigrams([word for word in passage if word != STOP]))
        self._rubric = f" {' '.join(rubric)} "
        # What is asked comes last. Sentences before it set the scene, and an honest answer may quote one.
        asked = [prompt[start:end] for start, end in _sentences(prompt)][-2:]
        self._asked = [ask for ask in [self._whole, *asked] if len(ask) > 2 and not self._is_answer(ask)]

    def copies(self, words: Sequence[str]) -> tuple[list[Stretch], bool]:
        """The stretches pasted from the question, and whether nearly all of the response is found there."""
        plain = [word for word in words if word != STOP]
        if plain and plain == self._whole:
            return [(0, len(words))], True
        trigrams = _trigrams(plain)
        shared = self._either.intersection(trigrams)
        if not shared:
            return [], False
        found = []
        nearly_all = False
        for source, long_copy, least in (
            (self._prompt, _LONG_PROMPT_COPY, _MIN_PROMPT_TRIGRAMS),
            (self._either, _LONG_PASSAGE_COPY, _MIN_PASSAGE_TRIGRAMS),
        ):
            if 2 * len(shared) < min(long_copy, max(least, _NEARLY_ALL * len(trigrams))):
                continue
            copied = list(map(source.__contains__, trigrams))
            count = sum(copied)
            nearly_all |= count >= max(least, _NEARLY_ALL * len(trigrams))
            if count >= long_copy:
                found += [(start, end + 2) for start, end in _runs(copied) if end - start >= long_copy]
        for ask in self._asked:
            if (ask[0], ask[1], ask[2]) in shared:
                starts = (at for at, word in enumerate(plain) if word == ask[0])
                found += [(at, at + len(ask)) for at in starts if plain[at : at + len(ask)] == ask]
        return _with_stops(words, found), nearly_all and not self._is_answer(plain)

    def _is_answer(self, words: Sequence[str]) -> bool:
        """A question may offer statements to choose from, and then the rubric names the right one."""
        return f" {' '.join(words)} " in self._rubric and list(words) != self._whole


def _with_stops(words: Sequence[str], stretches: Iterable[Stretch]) -> list[Stretch]:
    """Stretches that were found with the stops taken out, placed among all the words."""
    stretches = list(stretches)
    places = [place for place, word in enumerate(words) if word != STOP] if stretches else []
    return [(places[start], places[end - 1] + 1) for start, end in stretches]


def _sentences(words: Sequence[str]) -> list[Stretch]:
    stops = [place for place, word in enumerate(words) if word == STOP]
    return [(before + 1, stop) for before, stop in pairwise([-1, *stops, len(words)])]


def _trigrams(words: Sequence[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _runs(marks: Sequence[bool]) -> Iterator[Stretch]:
    start = 0
    for marked, run in groupby(marks):
        end = start + len(list(run))
        if marked:
            yield start, end
        start = end
