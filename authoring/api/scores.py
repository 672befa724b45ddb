"""Scoring texts that are not stored, and assessing paraphrases."""

from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from ninja import Router, Schema
from pydantic import Field

from authoring.api.access import Call, get_item, get_project, replies
from authoring.api.fields import Text
from authoring.models import Run
from authoring.permissions import Action
from authoring.services.loaded import model_of
from scoring import InputError
from scoring.formats import is_about_markup, plain_text
from scoring.items import MAX_RESPONSE_CHARACTERS
from scoring.meaning import IdeaVerdict, Rung
from scoring.paraphrase import ParaphraseVerdict
from scoring.screening import find_harm

if TYPE_CHECKING:
    from scoring.paraphrase import Assessor, ParaphraseTools

MAX_SCORED_AT_ONCE = 200

router = Router(tags=["Scoring"])


class Span(Schema):
    start: int = Field(description="In Unicode code points.")
    end: int


class Flag(Schema):
    kind: str
    reason: str
    withholds: bool = Field(description="Whether the flag brought the score down to the lowest.")


class Idea(Schema):
    idea: str = Field(description="Its id.")
    label: str
    found: bool = Field(description="Whether the verdict is `stated`.")
    misconception: bool
    feedback: str
    spans: list[Span] = Field(description="The words that show the verdict.")
    verdict: IdeaVerdict
    probability: float = Field(description="The chance that the response states the idea.")
    decided_by: Rung
    reason: str = Field(description="Why it is not stated, where the words do not say it all.")


class Repair(Schema):
    span: Span
    typed: str
    repaired: str


class PatternPoints(Schema):
    description: str
    points: float
    spans: list[Span]


class Scored(Schema):
    text: str = Field(description="What was scored: the text as sent, trimmed, with any HTML made plain.")
    run_id: int = Field(description="The run whose model gave the score.")
    score: float
    raw_score: float = Field(description="The expected human score, before rounding, flags and rules.")
    confidence: float = Field(description="The chance that a person gives the same score.")
    flags: list[Flag]
    rules: list[str] = Field(description="The teacher's rules that held.")
    review: bool = Field(description="Whether a rule sends the response to a person.")
    doubt: str = Field(description="Not empty where the judge is unsure, so that a person should look.")
    possible_harm: bool = Field(description="Whether it may disclose harm. Have a person read it.")
    feedback: str
    ideas: list[Idea] = Field(description="A finding for every key idea.")
    criteria: list[str] = Field(description="Criteria of quality, which are learned from scores.")
    ignored: list[Span] = Field(description="Words that were left out of the score.")
    notice: str = Field(description="Not empty where a pretrained model could not be had.")
    repairs: list[Repair]
    patterns: list[PatternPoints]
    base_points: float | None = Field(
        description="With the `patterns` recipe, this plus their points is raw."
    )
    contradiction: str = Field(description="Not empty where the ideas found speak for another score.")


class OneText(Schema):
    text: Annotated[Text, Field(examples=["It is less dense than the water."])]


class ManyTexts(Schema):
    texts: list[Text] = Field(max_length=MAX_SCORED_AT_ONCE, examples=[["It is less dense.", "It is cold."]])


def scored(run: Run, texts: list[str]) -> list[dict[str, Any]]:
    model = model_of(run)
    item = model.item(run.item_key)
    asked = f"{item.prompt}\n{item.stimulus}"
    explained = (msgspec.to_builtins(model.explain(run.item_key, text)) for text in texts)
    return [
        each["machine"]
        | each
        | {"text": text, "run_id": run.pk, "ideas": list(map(_idea, each["ideas"]))}
        | {"possible_harm": bool(find_harm(text, asked))}
        for text, each in zip(texts, explained, strict=True)
    ]


def _idea(evidence: dict[str, Any]) -> dict[str, Any]:
    finding: dict[str, Any] = evidence["finding"]
    return evidence | finding | {"found": finding["verdict"] == "stated"}


def _explain(call: Call, item_id: int, texts: list[str]) -> list[dict[str, Any]]:
    item = get_item(call, item_id, Action.SCORE)
    run = item.published().first()
    if run is None:
        raise InputError("This item has no published model. Train it, then publish the run.")
    literal = is_about_markup(item.prompt, item.rubric)
    return scored(run, [plain_text(text, literal=literal) for text in texts])


@router.post("/items/{int:item_id}/score", response=replies(Scored))
def score_one(request: Call, item_id: int, body: OneText) -> dict[str, Any]:
    """Score a text with the item's published model, and say why. Nothing is stored."""
    return _explain(request, item_id, [body.text])[0]


@router.post("/items/{int:item_id}/score-batch", response=replies(list[Scored]))
def score_many(request: Call, item_id: int, body: ManyTexts) -> list[dict[str, Any]]:
    """The same for several texts, in order. A score does not depend on the rest of its batch."""
    return _explain(request, item_id, body.texts)


class Pair(Schema):
    source: Annotated[
        Text, Field(min_length=1, max_length=MAX_RESPONSE_CHARACTERS, examples=["Plants need light to grow."])
    ]
    response: Annotated[Text, Field(examples=["Without light, a plant cannot grow."])]


class Highlight(Schema):
    kind: Literal["copied", "dropped", "changed", "added", "set_aside"]
    span: Span


class Assessed(Schema):
    verdict: ParaphraseVerdict
    advice: str
    quality: float = Field(description="From 1 to 6, as are the next three.")
    semantic: float
    lexical: float
    syntactic: float
    indices: dict[str, bool | float] = Field(description="The columns that `rubricate paraphrase` writes.")
    source_highlights: list[Highlight]
    response_highlights: list[Highlight]
    flags: list[Flag]
    notices: list[str] = Field(description="Not empty where a pretrained model could not be had.")


@router.post("/paraphrases", response=replies(Assessed))
def assess_paraphrase(request: Call, pair: Pair) -> Any:
    """Whether a response keeps a source's meaning in its own words. Nothing is stored."""
    get_project(request, Action.SCORE)
    if not pair.source.strip():
        raise InputError("There is no text to paraphrase.")
    from scoring.paraphrase import best_paraphrase_tools

    # Asked for each time, so that a model that could not be fetched at first is used once it can be.
    tools = best_paraphrase_tools()
    assessment = _assessor(tools).assess(pair.source, pair.response)
    return msgspec.to_builtins(assessment) | {"notices": tools.notices}


@lru_cache(maxsize=1)
def _assessor(tools: "ParaphraseTools") -> "Assessor":
    from scoring.paraphrase import Assessor

    return Assessor(tools)
