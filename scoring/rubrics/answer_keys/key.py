"""An answer key, whatever its notation, and the marking points that it gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.examples import add_incorrect
from scoring.rubrics.grammar import is_term
from scoring.rubrics.instructions import Statement
from scoring.rubrics.levels import PARTLY_RIGHT
from scoring.rubrics.lists import add_listed
from scoring.rubrics.outline import Line, Section
from scoring.rubrics.parsed import MarkingPoint

_ROUNDING = 0.02  # of a share, as when a third is written 33%


class KeyedAnswer(NamedTuple):
    line: Line
    text: str
    share: float
    """Of the top score: 1 for a right answer, 0 for a wrong one, and less for one that loses marks."""
    other_names: tuple[str, ...] = ()


@dataclass
class AnswerKey:
    lines: list[Line] = field(default_factory=list)
    """Those that it takes the place of. The rest of the rubric is read as usual."""
    answers: list[KeyedAnswer] = field(default_factory=list)
    """Where one is right by itself they are alternatives. Otherwise they add up."""
    unsure: list[Line] = field(default_factory=list)
    """Lines that may mean something else, which are reported as not understood."""


def add_answer_key(draft: RubricDraft, key: AnswerKey) -> None:
    earning = [answer for answer in key.answers if answer.share > 0]
    wrong = [answer for answer in key.answers if answer.share <= 0]
    if any(answer.share == 1 for answer in earning):
        _add_alternatives(draft, earning)
    elif earning:
        _add_parts(draft, [answer for answer in key.answers if answer.share])
        wrong = [answer for answer in wrong if not answer.share]
    add_incorrect(draft, [(answer.line, answer.text) for answer in wrong])
    for line in key.unsure:
        draft.record(line, "unread")


def score_for(draft: RubricDraft, share: float) -> float | None:
    """The score that is this share of the top one, if the scale has it."""
    scale = draft.item.scale
    score = scale.nearest(scale.from_fraction(share))
    return score if abs(scale.to_fraction(score) - share) < _ROUNDING else None


def _add_alternatives(draft: RubricDraft, answers: list[KeyedAnswer]) -> None:
    scale = draft.item.scale
    first, *others = (answer for answer in answers if answer.share == 1)
    span = scale.maximum - scale.minimum
    whole = draft.add(first.line, MarkingPoint(text=first.text, accepted=first.other_names, points=span))
    draft.examples.setdefault(first.text, scale.maximum)
    for answer in others:
        draft.extend(whole, "accepted", [answer.text, *answer.other_names])
        draft.record(answer.line, "accepted", answer.text)
        draft.examples.setdefault(answer.text, scale.maximum)
    for answer in (answer for answer in answers if answer.share < 1):
        # "Blue Nile" must not be taken for "Nile".
        draft.extend(whole, "ignored", [answer.text] * _has_words(answer.text))
        if (score := score_for(draft, answer.share)) is None:
            draft.record(answer.line, "unread", answer.text)
        else:
            points = score - scale.minimum
            draft.add(answer.line, MarkingPoint(text=answer.text, points=points, group=PARTLY_RIGHT))
            draft.examples.setdefault(answer.text, score)
    draft.latest = [whole]


def _add_parts(draft: RubricDraft, answers: list[KeyedAnswer]) -> None:
    scale = draft.item.scale
    falls_short = sum(max(answer.share, 0) for answer in answers) < 1 - _ROUNDING
    for answer in answers:
        score = score_for(draft, abs(answer.share))
        points = (scale.from_fraction(abs(answer.share)) if score is None else score) - scale.minimum
        before = len(draft.points)
        statement = Statement("answer", answer.text, points=points)
        add_listed(draft, answer.line, statement, Section(), wrong=answer.share < 0)
        for at in range(before, len(draft.points)):
            draft.extend(at, "accepted", list(answer.other_names))
        if falls_short and answer.share > 0:
            draft.record(answer.line, "unread")  # Nothing says what earns the rest.
            if score is not None and is_term(answer.text):
                draft.examples.setdefault(answer.text, score)


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text.replace(" to ", "")))
