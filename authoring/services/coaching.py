"""What a practising student is told: the teacher's feedback, and never the rubric or another's words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from authoring.models import Item
from authoring.services.feedback import earns_feedback
from authoring.services.student_models import explain_within
from authoring.services.values import edit_values
from scoring.patterns import ChangeIdea, Edit

if TYPE_CHECKING:
    from scoring.paraphrase import Assessment
    from scoring.text import Span
    from scoring.training import Explanation

PATIENCE_SECONDS = 2
_TONES = {"good": "good", "too_similar": "warn", "incomplete": "warn"}
_NO_SENTENCE = ("keyword_list", "shuffled", "prompt_copy", "gibberish")
_SURE_ENOUGH = 0.5
_UNSURE = "The computer can't tell how good this answer is. Say it more fully, or ask your teacher."
_WORDS_ALONE = "Only part of the check is working just now, so it is less sure than usual."
_THINK_AGAIN = "Think again about the words with a wavy line under them."
_READ_AGAIN = "Something is missing. Read the question again, and check that you answer every part of it."


@dataclass(frozen=True)
class Coaching:
    """All that the practice page may show of an explanation."""

    headline: str
    tone: str
    advice: list[str]
    score: float | None
    """Only from a published model."""
    found: tuple["Span", ...] = ()
    mistaken: tuple["Span", ...] = ()
    assessment: "Assessment | None" = None


def coach(item: Item, text: str) -> Coaching:
    explanation, is_published = explain_within(item, text, PATIENCE_SECONDS)
    score = explanation.machine.score if is_published else None
    is_top = explanation.machine.score >= item.max_score
    advice = _teacher_feedback(explanation, edit_values(item), is_top=is_top)
    if assessment := getattr(explanation, "assessment", None):
        return Coaching(
            assessment.verdict_name,
            _TONES.get(assessment.verdict, "bad"),
            [assessment.advice, *advice],
            score,
            assessment=assessment,
        )
    return _on_ideas(explanation, advice, score, item)


def _on_ideas(explanation: "Explanation", advice: list[str], score: float | None, item: Item) -> Coaching:
    machine = explanation.machine
    if refused := [
        flag.reason
        for flag in machine.flags
        if flag.withholds or (flag.kind in _NO_SENTENCE and not explanation.ignored)
    ]:
        # Nothing is marked, or a list of guesses would show which words the rubric wants.
        return Coaching("Try again in a sentence of your own", "bad", refused, None)
    if score is None and not explanation.ideas:
        return Coaching("Sent to your teacher", "info", ["This question has no automatic check yet."], None)
    stated = [idea.finding for idea in explanation.ideas if idea.found and not idea.misconception]
    mistakes = [
        idea.finding
        for idea in explanation.ideas
        if idea.finding.verdict == ("stated" if idea.misconception else "contradicted")
    ]
    is_top = machine.score >= item.max_score
    notes = [flag.reason for flag in machine.flags] + [_WORDS_ALONE] * bool(explanation.notice)
    mistakes_shown = [each for each in mistakes if not each.needs_person]
    if mistakes_shown:
        headline, tone = "Part of this is mistaken" if stated else "This looks mistaken", "bad"
    elif machine.doubt or mistakes or (is_top and (machine.flags or machine.confidence < _SURE_ENOUGH)):
        return Coaching("Not sure about this one", "info", [_UNSURE, *advice, *notes], None)
    elif is_top:
        headline, tone = "That looks complete", "good"
    elif stated or machine.score > item.min_score:
        headline, tone = "A good start, with more to say", "warn"
    else:
        headline, tone = "Not there yet", "bad"
    if tone != "good":
        # A finding's reason speaks of the student's own words, and never of the key's.
        reasons = (idea.finding.reason for idea in explanation.ideas if not idea.misconception)
        advice = list(dict.fromkeys(filter(None, (*reasons, *advice)))) or [
            _THINK_AGAIN if mistakes_shown else _READ_AGAIN
        ]
    right, wrong = (tuple(span for each in some for span in each.spans) for some in (stated, mistakes_shown))
    return Coaching(headline, tone, advice + notes, None if is_top and mistakes else score, right, wrong)


def _teacher_feedback(explanation: "Explanation", edits: tuple[Edit, ...], *, is_top: bool) -> list[str]:
    """The feedback that is due, as it is worded now, even where the published model is older."""
    reworded = {e.idea: e.feedback for e in edits if isinstance(e, ChangeIdea) and e.feedback is not None}
    due = (
        idea
        for idea in explanation.ideas
        if earns_feedback(idea.misconception, found=idea.found, is_top=is_top)
    )
    ordered = sorted(due, key=lambda idea: not idea.misconception)
    return list(dict.fromkeys(filter(None, (reworded.get(idea.idea, idea.feedback) for idea in ordered))))
