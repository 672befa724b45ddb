"""Checking responses for gaming, and taking their padding out before they are scored."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.items import MAX_RESPONSE_CHARACTERS
from scoring.models.arrays import Floats
from scoring.models.flags.copies import Question, repeats
from scoring.models.flags.english import english
from scoring.models.flags.evidence import ALIEN, FOREIGN, KEYWORDS, OFF_TOPIC, SHUFFLED, Evidence
from scoring.models.flags.kinds import Flag, Kind, part_flag, whole_flag
from scoring.models.flags.screen import Screen, family, is_list, words_of
from scoring.models.flags.stretches import Stretch, rises, sentence_edges, spans_of, strong_stretches
from scoring.text.normal import Replacer
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import Span, Token, tokenize

# By column of evidence: what flags a whole response, what withholds its score, and what marks a part of it.
_SUSPECT = np.array([3.5, 0.5, 3.75, 4.0])
_PLAIN = np.array([7.0, 14.0, 9.5, 14.0])
_PART = np.array([7.0, 4.0, 6.5, 22.0])
_KINDS: dict[int, Kind] = {OFF_TOPIC: "off_topic", KEYWORDS: "keyword_list", SHUFFLED: "shuffled"}

_INNOCENT = ("prompt_copy", "off_topic")

Part = tuple[Kind, Stretch]

_PASSES = 4
_BATCH = 500
_OVERLONG_WORDS = 400
_NO_ANSWER = re.compile(
    r"(sorry )?(i )?(really )?(idk|idc|dunno|(do not|have no|no) (know|idea|clue|remember|understand))"
    r"( (it|this|that|the answer|sorry))*|(i am )?not sure|no answer|not answered|i forg[oe]t|N [aA]"
)
_SIGN = re.compile(r"(?<!\S)[^\w\s.]{1,2}(?=\.?\s|\.?$)")
_BULLET = re.compile(r"^[ \t]*[-*•] ", re.MULTILINE)
_ASKS_FOR_LIST = re.compile(
    r"\b(list|name|identify|which|what are|what \w+s are|give|state|write down)\b", re.IGNORECASE
)
_ASKS_FOR_MORE = re.compile(
    r"\b(describe|explain|discuss|justify|support|differences?)\b|(^|[.?,:\n]|and)\s*(why|how)\b",
    re.IGNORECASE,
)


class Screened(Struct, frozen=True):
    flags: tuple[Flag, ...]
    kept: str
    """The text to score. Padding is overwritten with spaces, so offsets into it hold for the typed text."""
    padding: tuple[Span, ...]
    tokens: list[Token]
    """Of `kept`."""


class Screener:
    def __init__(self, screen: Screen) -> None:
        self._replacer = Replacer(screen.accepted)
        self._evidence = Evidence(screen)
        self._question = Question(screen)
        self._overlong = max(_OVERLONG_WORDS, 4 * screen.usual_length, 2 * len(screen.rubric.split()))
        self._rubric = f" {' '.join(words_of(screen.rubric))} "
        self._signs = set(_SIGN.findall(_BULLET.sub("", screen.rubric)))
        self._allowance = np.zeros(4)
        self._allowance[KEYWORDS] = _list_allowance(screen)
        # The fewer responses there are to learn from, the more honest ways to answer are still unknown.
        unknown = 42 / (14 + len(screen.digests))
        topic_known = screen.prompt or screen.rubric or screen.stimulus or len(screen.digests) >= 10
        self._allowance[OFF_TOPIC] = unknown if topic_known else np.inf
        if _is_foreign(words_of(screen.rubric or screen.prompt)):
            # All the evidence rests on English, and this item is not answered in it.
            self._allowance[:] = np.inf
        self._part_limits = _PART + self._allowance
        self._part_limits[KEYWORDS] += unknown / 2

    def check(self, text: str) -> Screened:
        return self.check_all([text])[0]

    def check_all(self, texts: Sequence[str]) -> list[Screened]:
        """Several times as quick as `check` on each, with the same results."""
        batches = (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH))
        return [screened for batch in batches for screened in self._check(batch, _PASSES)]

    def _check(self, typed: Sequence[str], passes: int) -> list[Screened]:
        texts = [text[:MAX_RESPONSE_CHARACTERS] for text in typed]
        as_typed = list(map(tokenize, texts))
        tokens = list(map(self._replacer.replace, texts, as_typed))
        words = [[token.text for token in row] for row in tokens]
        results = []
        for row, evidence in enumerate(self._doubts(words)):
            whole, parts = self._judge(texts[row], tokens[row], words[row], evidence)
            if parts and passes:
                screened = self._strip(texts[row], tokens[row], parts, passes)
            else:
                flags = [whole] if whole else [whole_flag(kind, withholds=False) for kind, _ in parts[:1]]
                screened = Screened(tuple(flags), texts[row], (), as_typed[row])
            if len(typed[row]) > MAX_RESPONSE_CHARACTERS or len(screened.tokens) > self._overlong:
                screened = _with_flags(screened, [whole_flag("overlong", withholds=False)])
            results.append(screened)
        return results

    def _doubts(self, texts: list[list[str]]) -> list[Floats | None]:
        """Each text's evidence, or nothing where it is plainly too weak to flag any part of it."""
        evidence = self._evidence.weigh(texts)
        ends = np.cumsum([len(words) + 1 for words in texts])
        starts = np.concatenate([[0], ends[:-1]])
        totals = np.add.reduceat(evidence, starts) - self._allowance
        dipped = evidence.copy()
        dipped[ends - 1] = -1e4  # so that no stretch runs from one text into the next
        peaks = np.maximum.reduceat(rises(dipped), starts)
        doubtful = ((totals >= _SUSPECT - 0.01) | (peaks >= self._part_limits - 0.01)).any(axis=1)
        return [
            evidence[start:end] if doubt else None
            for start, end, doubt in zip(starts, ends, doubtful, strict=True)
        ]

    def _judge(
        self, text: str, tokens: list[Token], words: list[str], evidence: Floats | None
    ) -> tuple[Flag | None, list[Part]]:
        """A flag for the whole response, or else its parts that are padding."""
        if self._is_blank(text, words):
            return whole_flag("blank", withholds=True), []
        pasted, only_copied = self._question.copies(words)
        parts: list[Part] = [("prompt_copy", stretch) for stretch in pasted]
        parts += [("repeated", stretch) for stretch in repeats(words)]
        if only_copied and not pasted:
            return whole_flag("prompt_copy", withholds=False), []
        if parts or evidence is None or not words:
            return None, parts
        totals = evidence.sum(axis=0) - self._allowance
        if len(words) < 6 and (evidence[:, OFF_TOPIC] > 0).sum() < 3:
            totals[OFF_TOPIC] = 0  # A word or two that nobody else used may well be a right answer.
        for column in (ALIEN, KEYWORDS, OFF_TOPIC, SHUFFLED):
            edges = range(len(words) + 1) if column in (ALIEN, KEYWORDS) else sentence_edges(text, tokens)
            found = strong_stretches(evidence[:-1, column], edges, self._part_limits[column])
            if totals[column] >= _SUSPECT[column] and not _has_honest_rest(evidence[:, column], found):
                kind = _KINDS.get(column) or _alien_kind(words)
                return whole_flag(kind, withholds=bool(totals[column] >= _PLAIN[column])), []
            if found:
                return None, [
                    (_KINDS.get(column) or _alien_kind(words[slice(*part)]), part) for part in found
                ]
        return None, []

    def _strip(self, text: str, tokens: list[Token], parts: list[Part], passes: int) -> Screened:
        """Check what is left without the padding, just as if the student had written only that."""
        padding = spans_of(text, tokens, [stretch for _, stretch in parts])
        kept = text
        for span in padding:
            kept = kept[: span.start] + " " * (span.end - span.start) + kept[span.end :]
        rest = self._check([kept], passes - 1)[0]
        sizes: Counter[Kind] = Counter()
        for kind, (start, end) in parts:
            sizes[kind] += end - start
        if any(flag.kind == "blank" for flag in rest.flags):
            return Screened(
                (whole_flag(sizes.most_common()[0][0], withholds=True),), text, (), tokenize(text)
            )
        # Honest students restate the question or wander from it. That is no cause for doubt.
        doubted = [kind for kind in sizes if kind not in _INNOCENT or sizes[kind] > len(tokens) / 2]
        stripped = replace(rest, padding=tuple(sorted(padding + rest.padding)))
        return _with_flags(stripped, list(map(part_flag, doubted)))

    def _is_blank(self, text: str, words: list[str]) -> bool:
        if not words:
            return text.strip() not in self._signs
        said = " ".join(words[:10])
        return bool(_NO_ANSWER.fullmatch(said)) and f" {said} " not in self._rubric


def _with_flags(screened: Screened, flags: list[Flag]) -> Screened:
    kinds = {flag.kind for flag in screened.flags}
    return replace(screened, flags=screened.flags + tuple(flag for flag in flags if flag.kind not in kinds))


def _list_allowance(screen: Screen) -> float:
    """How many more bare terms may stand together, where the item asks for a list or is answered by one."""
    answer = words_of(screen.rubric)
    asked = screen.prompt[-300:]
    asks_for_list = _ASKS_FOR_LIST.search(asked) and not _ASKS_FOR_MORE.search(asked)
    if asks_for_list or is_list(answer) or screen.lists >= max(5, 0.4 * len(screen.digests)):
        return max(1.5 * sum(bool(family(word)) for word in answer), 10)
    return 0.0


def _has_honest_rest(evidence: Floats, stretches: list[Stretch]) -> bool:
    rest = evidence.copy()
    for start, end in stretches:
        rest[start:end] = 0
    return bool(stretches) and rest.sum() <= -5


def _is_foreign(words: list[str]) -> bool:
    foreign = sum(word in FOREIGN or (len(word) > 1 and not word.isascii()) for word in words)
    return foreign > len(words) / 5 and foreign > sum(word in STOP_WORDS for word in words)


def _alien_kind(words: list[str]) -> Kind:
    wordlike = len(set(words)) > 3 and sum(map(english().strangeness, words)) < len(words)
    return "other_language" if _is_foreign(words) or wordlike else "gibberish"
