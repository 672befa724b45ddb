"""What a student is told and shown. It quotes only the source and the student's own words."""

from collections.abc import Iterable, Mapping

import numpy as np

from scoring.meaning.conflicts import Conflict
from scoring.meaning.passage import Passage
from scoring.paraphrase.assessment import Highlight, HighlightKind, ParaphraseVerdict
from scoring.paraphrase.comparison import NOT_NEAR, Comparison
from scoring.paraphrase.copying import copied_words
from scoring.paraphrase.verdicts import standing_conflicts
from scoring.text.tokens import Span

_QUOTED_WORDS = 8
# Once something is known to be missing, a word needs a closer counterpart to count as kept.
_NOT_KEPT = 0.7
# When a next step is worth saying.
_MUCH_ADDED, _POOR_WRITING, _VERY_SIMILAR = 0.25, 4, 0.8

_Highlights = dict[Span, HighlightKind]


class Feedback:
    def __init__(self, comparison: Comparison, verdict: ParaphraseVerdict) -> None:
        self._comparison, self._verdict = comparison, verdict
        alignment = comparison.alignment
        self._source, self._response = alignment.source.passage, alignment.response.passage
        self._conflicts = standing_conflicts(comparison) if verdict == "meaning_changed" else []
        least = _NOT_KEPT if verdict in ("incomplete", "meaning_changed") else NOT_NEAR
        self._dropped = [alignment.source.positions[at] for at in np.flatnonzero(alignment.kept < least)]
        self._added = [alignment.response.positions[at] for at in np.flatnonzero(alignment.grounded < least)]
        self._copied = copied_words(comparison.response, comparison.source)

    def advice(self, lexical: float, syntactic: float) -> str:
        """The two similarities are from 0 to 1."""
        match self._verdict:
            case "garbage" | "irrelevant":
                reasons = [flag.reason for flag in self._comparison.flags[:1]]
                return " ".join(
                    [*reasons, "Read the text again, then write a sentence that says the same thing."]
                )
            case "meaning_changed":
                return self._what_changed()
            case "incomplete" if self._dropped:
                return f"Your version leaves out {_longest(self._source, self._dropped, bridge=2)}."
            case "incomplete":
                return "Check that each part of the text is in your version."
            case "too_similar" if self._copied:
                copied = _longest(self._comparison.response, self._copied)
                return f"You copied {copied}. Use words of your own, and start the sentence another way."
            case "too_similar":
                return "Use words of your own, and start the sentence another way."
        return f"You kept the meaning and said it another way. {self._next_step(lexical, syntactic)}".strip()

    def highlights(self) -> tuple[tuple[Highlight, ...], tuple[Highlight, ...]]:
        """For the source and for the response. Where two kinds would cover a word, the graver one does."""
        source: _Highlights = {}
        response: _Highlights = {}
        if self._verdict not in ("garbage", "irrelevant"):
            response |= _highlighted(self._comparison.response, self._copied, "copied")
            if self._verdict in ("incomplete", "meaning_changed"):
                source |= _highlighted(self._source, self._dropped, "dropped")
            if self._verdict == "meaning_changed" and not self._conflicts:
                response |= _highlighted(self._response, self._added, "changed")
            elif self._comparison.indices.elaboration > _MUCH_ADDED:
                response |= _highlighted(self._response, self._added, "added")
        for conflict in self._conflicts:
            source |= _highlighted(self._source, conflict.source, "changed")
            response |= _highlighted(self._response, conflict.response, "changed")
        response |= dict.fromkeys(self._comparison.set_aside, "set_aside")
        return _joined(source, self._source.normal.typed), _joined(response, self._response.normal.typed)

    def _what_changed(self) -> str:
        if not self._conflicts:
            return "Your version says something that the text does not. Compare the two, part by part."
        conflict = self._conflicts[0]
        theirs, ours = (
            _each(*side) for side in ((self._source, conflict.source), (self._response, conflict.response))
        )
        match conflict.kind:
            case "swap":
                return f"{ours[0]} and {ours[1]} have changed places. Check which one does what."
            case "cause":
                return "Cause and effect are the wrong way round. Check which one leads to the other."
            case "number" | "rival":
                return f"The text says {theirs[0]}, but you wrote {ours[0]}."
            case "opposite":
                return f"The text says {theirs[0]}, but you wrote {ours[0]}, which is the opposite."
        return self._what_is_denied(conflict)

    def _what_is_denied(self, conflict: Conflict) -> str:
        if conflict.in_source:
            return f"The text says {_quote(self._source, conflict.source)}, and your version loses that."
        return f"You wrote {_quote(self._response, conflict.response)}, but the text does not deny that."

    def _next_step(self, lexical: float, syntactic: float) -> str:
        indices = self._comparison.indices
        steps = [
            (indices.frozen_expression, "You can leave out the opening, and go straight to the idea."),
            (indices.writing_quality < _POOR_WRITING, "Now check your spelling and punctuation."),
            (indices.elaboration > _MUCH_ADDED, "Take care to add nothing that the text does not say."),
            (lexical > _VERY_SIMILAR, "To go further, use more words of your own."),
            (syntactic > _VERY_SIMILAR, "To go further, change the order of the sentence too."),
        ]
        return next((step for applies, step in steps if applies), "")


def _highlighted(passage: Passage, positions: Iterable[int], kind: HighlightKind) -> _Highlights:
    return {passage.spans[at]: kind for at in positions}


def _joined(kinds: Mapping[Span, HighlightKind], text: str) -> tuple[Highlight, ...]:
    """Neighbours of one kind become one highlight."""
    joined: list[Highlight] = []
    for span, kind in sorted(kinds.items()):
        last = joined[-1] if joined else None
        if last and last.kind == kind and not text[last.span.end : span.start].strip(" ,-"):
            joined[-1] = Highlight(kind, Span(last.span.start, max(span.end, last.span.end)))
        elif not last or span.start >= last.span.end:
            joined.append(Highlight(kind, span))
    return tuple(joined)


def _longest(passage: Passage, positions: list[int], bridge: int = 0) -> str:
    """The longest run of the positions, quoted. A run may bridge that many other words."""
    runs = np.split(positions, np.flatnonzero(np.diff(positions) > bridge + 1) + 1)
    return _quote(passage, max(runs, key=len).tolist())


def _quote(passage: Passage, positions: Iterable[int]) -> str:
    first, last = min(positions), max(positions)
    shown = min(last, first + _QUOTED_WORDS)
    return f"“{' '.join(passage.quote(first, shown).split())}{'…' if shown < last else ''}”"


def _each(passage: Passage, positions: Iterable[int]) -> list[str]:
    """Each word, quoted with the nouns that join it in one name: "carbon dioxide"."""
    quotes = []
    for at in positions:
        first = at
        while (
            first
            and first not in passage.pauses
            and all(tag == "NN" for tag in passage.tags[first - 1 : first + 1])
        ):
            first -= 1
        quotes.append(_quote(passage, [first, at]))
    return quotes
