"""What a practising student is told: the teacher's feedback, and never the rubric or another's words.

Practice uses the item's published model. Without one, it uses a model made from the item and its edits alone.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from authoring.models import Item, Run
from authoring.services.background import in_thread
from authoring.services.loaded import model_of
from authoring.services.values import edit_values, item_value
from scoring import InputError, items
from scoring.patterns import ChangeIdea, Edit

if TYPE_CHECKING:
    from scoring.paraphrase import Assessment
    from scoring.text import Span
    from scoring.training import Explanation, Scorer

PATIENCE_SECONDS = 2
_GLANCE_SECONDS = 0.05
_KEPT_READY = 32
_TONES = {"good": "good", "too_similar": "warn", "incomplete": "warn"}
_NO_SENTENCE = ("keyword_list", "shuffled", "prompt_copy", "gibberish")
_SURE_ENOUGH = 0.5
_UNSURE = "The computer can't tell how good this answer is. Say it more fully, or ask your teacher."
_WORDS_ALONE = "Only part of the check is working just now, so it is less sure than usual."
_THINK_AGAIN = "Think again about the words with a wavy line under them."
_READ_AGAIN = "Something is missing. Read the question again, and check that you answer every part of it."


class _Ready(NamedTuple):
    model: "Scorer"
    notices: tuple[str, ...] = ()


_ready: dict[Hashable, Future[_Ready]] = {}
_lock = threading.Lock()
# Items of one kind load the same tools, which they should do once.
_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)


class ModelLoading(Exception):
    """The model is still loading, which takes minutes the first time that a machine assesses a paraphrase."""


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
    edits = edit_values(item)
    loading, run = _loading(item, edits)
    if not wait([loading], PATIENCE_SECONDS).done:
        raise ModelLoading
    explanation = loading.result().model.explain(run.item_key if run else item.name, text)
    score = explanation.machine.score if run else None
    advice = _teacher_feedback(explanation, edits, is_top=explanation.machine.score >= item.max_score)
    if assessment := getattr(explanation, "assessment", None):
        return Coaching(
            assessment.verdict_name,
            _TONES.get(assessment.verdict, "bad"),
            [assessment.advice, *advice],
            score,
            assessment=assessment,
        )
    return _on_ideas(explanation, advice, score, item)


def explainers_of(asked: Sequence[Item], patience: float) -> dict[int, Callable[[str], "Explanation"]]:
    """By item, what explains a text as practice would. An item whose model cannot be had is left out."""
    loads = {}
    for item in asked:
        with suppress(InputError):
            loads[item] = _loading(item, edit_values(item))
    if wait([loading for loading, _ in loads.values()], patience).not_done:
        raise ModelLoading
    return {
        item.pk: partial(loading.result().model.explain, run.item_key if run else item.name)
        for item, (loading, run) in loads.items()
        if not isinstance(loading.exception(), InputError)
    }


def get_ready(item: Item) -> None:
    """Start loading in the background, while the student reads the question."""
    _loading(item, edit_values(item))


def troubles(item: Item) -> tuple[str, ...]:
    """For the teacher: why answers are checked less well than they could be, or not at all."""
    try:
        loading, _ = _loading(item, edit_values(item))
        return loading.result().notices if wait([loading], _GLANCE_SECONDS).done else ()
    except InputError as error:
        return (f"Answers can't be checked. {error}",)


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


def earns_feedback(misconception: bool, *, found: bool, is_top: bool) -> bool:
    """Whether a student is told an idea's feedback. One that the top score did not need is not missed."""
    return found if misconception else not (found or is_top)


def _teacher_feedback(explanation: "Explanation", edits: tuple[Edit, ...], *, is_top: bool) -> list[str]:
    """In today's words, even where the published model is older."""
    reworded = {e.idea: e.feedback for e in edits if isinstance(e, ChangeIdea) and e.feedback is not None}
    due = (
        idea
        for idea in explanation.ideas
        if earns_feedback(idea.misconception, found=idea.found, is_top=is_top)
    )
    ordered = sorted(due, key=lambda idea: not idea.misconception)
    return list(dict.fromkeys(filter(None, (reworded.get(idea.idea, idea.feedback) for idea in ordered))))


def _loading(item: Item, edits: tuple[Edit, ...]) -> tuple[Future[_Ready], Run | None]:
    """The model that serves the item, and its run if it is the published one."""
    value = item_value(item)
    if item.published_run_id:
        run = Run.objects.only("model", "item_key", "finished_at").get(pk=item.published_run_id)
        model = model_of(run)
        trained = model.item(run.item_key)
        if (trained.prompt, trained.stimulus, trained.scale) == (value.prompt, value.stimulus, value.scale):
            return _once((run.pk, run.finished_at), trained, lambda: _Ready(model)), run
    return _once((value, edits), value, lambda: _untrained(value, edits)), None


def _untrained(item: items.Item, edits: tuple[Edit, ...]) -> _Ready:
    from scoring import train

    training = train([item], edits={item.id: edits})
    return _Ready(training.items[item.id].model, training.notices)


def _once(key: Hashable, item: items.Item, make: Callable[[], _Ready]) -> Future[_Ready]:
    """A failure is tried afresh by the next request."""

    def load() -> _Ready:
        try:
            with _turns[item.kind]:
                ready = make()
                trial = ready.model.explain(
                    item.id, item.stimulus[:200] or "The first score loads what later ones reuse."
                )
        except Exception:
            with _lock:
                _ready.pop(key, None)
            raise
        return ready._replace(notices=tuple(filter(None, dict.fromkeys((*ready.notices, trial.notice)))))

    with _lock:
        if key not in _ready:
            _ready[key] = in_thread(load)
        _ready[key] = latest = _ready.pop(key)
        if len(_ready) > _KEPT_READY:
            del _ready[next(iter(_ready))]
    return latest
