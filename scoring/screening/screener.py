"""Flags for gaming and aberrant responses, and the removal of padding before a response is scored."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.arrays import Floats, Integers
from scoring.formats import PICTURE
from scoring.items import MAX_RESPONSE_CHARACTERS
from scoring.screening.copies import PromptCopies, repeats
from scoring.screening.english import english
from scoring.screening.keywords import KeywordLists
from scoring.screening.kinds import Flag, FlagKind, part_flag, whole_flag
from scoring.screening.languages import ENGLISH, is_other_language, item_language
from scoring.screening.likelihood import FOREIGN, NOT_ENGLISH, OFF_TOPIC, SHUFFLED, WordLikelihoods
from scoring.screening.screen import Screen, words_of
from scoring.screening.stretches import Stretch, best_sums, sentence_edges, spans_of, strong_stretches
from scoring.text.normal import Replacer
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import Span, Token, tokenize

# By column of evidence: what flags a whole response, what withholds its score, and what marks a part of it.
_FLAG_LIMITS = np.array([3.5, 0.5, 4.0])
_WITHHOLD_LIMITS = np.array([7.0, 14.0, 14.0])
_PART_LIMITS = np.array([7.0, 4.0, 22.0])
_KINDS: dict[int, FlagKind] = {OFF_TOPIC: "off_topic", SHUFFLED: "shuffled"}

_Part = tuple[FlagKind, Stretch]
_Outcome = tuple[Flag | None, list[_Part]]
"""A flag for the whole response, or else its parts that are padding."""

_PASSES = 4
_BATCH = 500
_OVERLONG_WORDS, _OVERLONG_OVER_USUAL, _OVERLONG_OVER_RUBRIC = 400, 4, 2
# The fewer responses there are to learn from, the more honest ways to answer are still unknown. So limits
# start this much higher, and by half as much at so many responses.
_CAUTION, _HALF_CAUTION_AT = 3, 14
_TEXTS_THAT_SHOW_A_TOPIC = 10
_TERSE_WORDS, _MIN_OFF_TOPIC_WORDS = 6, 3
_HONEST_REST = -5  # the most evidence that the rest of a response may have, for only a part to be flagged
_ROUNDING = 0.01
_NO_ANSWER = re.compile(
    r"(sorry )?(i )?(really )?(idk|idc|dunno|(do not|have no|no) (know|idea|clue|remember|understand))"
    r"( (it|this|that|the answer|sorry))*|(i am )?not sure|no answer|not answered|i forg[oe]t|N [aA]"
)
_SIGN = re.compile(r"(?<!\S)[^\w\s.]{1,2}(?=\.?\s|\.?$)")
_BULLET = re.compile(r"^[ \t]*[-*•] ", re.MULTILINE)


class Screened(Struct, frozen=True, gc=False):
    flags: tuple[Flag, ...]
    kept: str
    """The text to score. Padding is overwritten with spaces, so offsets into it hold for the typed text."""
    padding: tuple[Span, ...]
    tokens: list[Token]
    """Of `kept`."""


class _Evidence(NamedTuple):
    log_ratios: Floats
    roles: Integers | None
    """Given where the text may hold a string of keywords."""


class Screener:
    def __init__(self, screen: Screen) -> None:
        self._replacer = Replacer(screen.accepted)
        self._likelihoods = WordLikelihoods(screen)
        self._question = PromptCopies(screen)
        self._overlong = max(
            _OVERLONG_WORDS,
            _OVERLONG_OVER_USUAL * screen.usual_length,
            _OVERLONG_OVER_RUBRIC * len(screen.rubric.split()),
        )
        self._rubric = f" {' '.join(words_of(screen.rubric))} "
        self._signs = set(_SIGN.findall(_BULLET.sub("", screen.rubric)))
        self._allowance = np.zeros(3)
        unknown = _CAUTION * _HALF_CAUTION_AT / (_HALF_CAUTION_AT + len(screen.digests))
        topic_known = (
            screen.prompt
            or screen.rubric
            or screen.stimulus
            or len(screen.digests) >= _TEXTS_THAT_SHOW_A_TOPIC
        )
        self._allowance[OFF_TOPIC] = unknown if topic_known else np.inf
        self._language = item_language(screen.prompt, screen.rubric)
        authored = f"{screen.prompt} {screen.stimulus} {screen.rubric} {' '.join(screen.accepted)}"
        self._item_words = frozenset(re.findall(r"\w+", authored.lower()))
        self._needs_scores = screen.few_scores and self._language != ENGLISH
        if self._language != ENGLISH:
            # All the evidence rests on English, and this item is not answered in it.
            self._allowance[:] = np.inf
        self._part_limits = _PART_LIMITS + self._allowance
        self._keywords = KeywordLists(screen, caution=self._allowance[NOT_ENGLISH] + unknown / _CAUTION)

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
        for row, found in enumerate(self._evidence_for(words)):
            whole, parts = self._outcome(texts[row], tokens[row], words[row], found)
            if parts and passes:
                screened = self._strip(texts[row], tokens[row], parts, passes)
            else:
                flags = [whole] if whole else [whole_flag(kind, withholds=False) for kind, _ in parts[:1]]
                screened = Screened(tuple(flags), texts[row], (), as_typed[row])
            if len(typed[row]) > MAX_RESPONSE_CHARACTERS or len(screened.tokens) > self._overlong:
                screened = _with_flags(screened, [whole_flag("overlong", withholds=False)])
            if self._needs_scores and all(flag.kind != "blank" for flag in screened.flags):
                screened = _with_flags(screened, [whole_flag("needs_scores", withholds=False)])
            results.append(screened)
        return results

    def _evidence_for(self, texts: list[list[str]]) -> list[_Evidence | None]:
        """Each text's evidence, or nothing where it is plainly too weak to flag any part of it."""
        evidence, roles = self._likelihoods.log_ratios(texts)
        ends = np.cumsum([len(words) + 1 for words in texts])
        starts = np.concatenate([[0], ends[:-1]])
        totals = np.add.reduceat(evidence, starts) - self._allowance
        dipped = evidence.copy()
        dipped[ends - 1] = -1e4  # so that no stretch runs from one text into the next
        peaks = np.maximum.reduceat(best_sums(dipped), starts)
        doubtful = ((totals >= _FLAG_LIMITS - _ROUNDING) | (peaks >= self._part_limits - _ROUNDING)).any(
            axis=1
        )
        listlike = self._keywords.may_hold_one(roles, evidence[:, SHUFFLED], starts)
        return [
            _Evidence(evidence[start:end], roles[start:end] if listed else None) if doubt or listed else None
            for start, end, doubt, listed in zip(starts, ends, doubtful.tolist(), listlike, strict=True)
        ]

    def _outcome(self, text: str, tokens: list[Token], words: list[str], found: _Evidence | None) -> _Outcome:
        if PICTURE in text:
            return whole_flag("picture", withholds=False), []
        if is_other_language(text, self._language, self._item_words):
            return whole_flag("other_language", withholds=False), []
        if self._is_blank(text, words):
            return whole_flag("blank", withholds=True), []
        pasted, only_copied = self._question.copies(words)
        parts: list[_Part] = [("prompt_copy", stretch) for stretch in pasted]
        parts += [("repeated", stretch) for stretch in repeats(words)]
        if only_copied and not pasted:
            return whole_flag("prompt_copy", withholds=False), []
        if parts or found is None or not words:
            return None, parts
        return (
            self._by_evidence(text, tokens, found.log_ratios, NOT_ENGLISH)
            or self._by_keywords(text, tokens, found)
            or self._by_evidence(text, tokens, found.log_ratios, OFF_TOPIC)
            or self._by_order(text, tokens, found)
            or (None, [])
        )

    def _by_evidence(self, text: str, tokens: list[Token], table: Floats, column: int) -> _Outcome | None:
        evidence, limit = table[:, column], self._part_limits[column]
        total = evidence.sum() - self._allowance[column]
        if column == OFF_TOPIC and len(tokens) < _TERSE_WORDS and (evidence > 0).sum() < _MIN_OFF_TOPIC_WORDS:
            total = 0  # A word or two that nobody else used may well be a right answer.
        if column == SHUFFLED and len(tokens) < _TERSE_WORDS:
            total = 0  # So few words are as likely a terse answer.
        if total < _FLAG_LIMITS[column] and best_sums(evidence).max() < limit - _ROUNDING:
            return None

        def kind(part: Stretch) -> FlagKind:
            return _KINDS.get(column) or _non_english_kind([token.text for token in tokens[slice(*part)]])

        edges = range(len(tokens) + 1) if column == NOT_ENGLISH else sentence_edges(text, tokens)
        found = strong_stretches(evidence[:-1], edges, limit)
        if total >= _FLAG_LIMITS[column] and not _has_honest_rest(evidence, found):
            return whole_flag(kind((0, len(tokens))), withholds=bool(total >= _WITHHOLD_LIMITS[column])), []
        return (None, [(kind(part), part) for part in found]) if found else None

    def _by_order(self, text: str, tokens: list[Token], found: _Evidence) -> _Outcome | None:
        """A head word need not fit where its alternative stood ("the much of it"), so both must be amiss."""
        outcome = self._by_evidence(text, tokens, found.log_ratios, SHUFFLED)
        if outcome and (typed := tokenize(text)) != tokens:
            log_ratios, _ = self._likelihoods.log_ratios([[token.text for token in typed]])
            return outcome if self._by_evidence(text, typed, log_ratios, SHUFFLED) else None
        return outcome

    def _by_keywords(self, text: str, tokens: list[Token], found: _Evidence) -> _Outcome | None:
        if found.roles is None:
            return None
        lists, plain = self._keywords.find(text, tokens, found.roles, found.log_ratios[:, SHUFFLED])
        if lists == [(0, len(tokens))]:
            return whole_flag("keyword_list", withholds=plain), []
        return (None, [("keyword_list", part) for part in lists]) if lists else None

    def _strip(self, text: str, tokens: list[Token], parts: list[_Part], passes: int) -> Screened:
        """Check what is left without the padding, just as if the student had written only that."""
        padding = spans_of(text, tokens, [stretch for _, stretch in parts])
        kept = text
        for span in padding:
            kept = kept[: span.start] + " " * (span.end - span.start) + kept[span.end :]
        rest = self._check([kept], passes - 1)[0]
        sizes: Counter[FlagKind] = Counter()
        for kind, (start, end) in parts:
            sizes[kind] += end - start
        if any(flag.kind == "blank" for flag in rest.flags):
            return Screened(
                (whole_flag(sizes.most_common()[0][0], withholds=True),), text, (), tokenize(text)
            )
        # Honest students restate the question. A sentence that seems off the topic may be the answer.
        doubted = [kind for kind in sizes if kind != "prompt_copy" or sizes[kind] > len(tokens) / 2]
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


def _has_honest_rest(evidence: Floats, stretches: list[Stretch]) -> bool:
    rest = evidence.copy()
    for start, end in stretches:
        rest[start:end] = 0
    return bool(stretches) and rest.sum() <= _HONEST_REST


def _is_foreign(words: list[str]) -> bool:
    foreign = sum(word in FOREIGN or (len(word) > 1 and not word.isascii()) for word in words)
    return foreign > len(words) / 5 and foreign > sum(word in STOP_WORDS for word in words)


def _non_english_kind(words: list[str]) -> FlagKind:
    wordlike = len(set(words)) > 3 and sum(map(english().randomness, words)) < len(words)
    return "other_language" if _is_foreign(words) or wordlike else "gibberish"
