"""Where the judge and an idea's patterns disagree, the edits that would make the patterns agree.

Each candidate is tried on the judged responses, by patterns alone. It is offered if it settles more
disagreements than it starts.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np
from msgspec import Struct

from scoring.arrays import Booleans
from scoring.errors import InputError
from scoring.meaning.findings import Finding
from scoring.meaning.table import FindingsTable
from scoring.patterns import edits as e
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import MAX_IDEA_CHARACTERS, Idea, Scheme, Step
from scoring.workbench.judging import SchemeJudge
from scoring.workbench.responses import rank_responses
from scoring.workbench.suggestions import Suggestions
from scoring.workbench.version import Excerpt, Version

MAX_JUDGED = 24
"""Responses for one idea: half of them matched, and half not."""

_MAX_OFFERS = 5
# Similarity takes "how much salt" for "what kind of salt", so only its surest findings are gone by.
_SURE_SIMILARITY = 0.45  # away from an even chance
_FEWEST_REQUIRED = 2  # One word alone finds an idea in far too many responses.
_NEW_WORDING = "offered-wording"

Action = tuple[e.Edit, ...]


class Offer(Struct, frozen=True, kw_only=True):
    edit: e.Edit
    """For a new wording, the idea that is added in order to be merged."""
    finding: Finding
    example: Excerpt
    settles: int
    unsettles: int


class Offers(Struct, frozen=True, kw_only=True):
    offers: tuple[Offer, ...]
    judged: int
    disagreements: int
    notice: str


def offers_for(
    idea: Idea,
    version: Version,
    judge: SchemeJudge,
    suggestions: Suggestions,
    scheme_after: Callable[[Action], Scheme],
) -> Offers:
    """`scheme_after` raises InputError for an action that would be refused."""
    rows = _sample(version, idea)
    texts = [version.responses[row].text for row in rows]
    if not texts:
        return Offers(offers=(), judged=0, disagreements=0, notice="")
    table, at = judge.read(texts)[0].findings, version.column(idea.id)
    findings = [table.of(row)[at] for row in range(len(rows))]
    firm = np.array([_is_firm(each) for each in findings])
    stated = table.stated[:, at]
    differs = firm & (stated != table.readings.found[:, at])
    wrong_after: dict[Action, Booleans] = {}

    def tried(action: Action) -> Booleans:
        if action not in wrong_after:
            wrong_after[action] = differs
            with suppress(InputError):
                reader = Reader(scheme_after(action))
                wrong_after[action] = firm & (stated != reader.read(reader.corpus(texts)).found[:, at])
        return wrong_after[action]

    offers: list[Offer] = []
    left = differs.copy()
    for row in sorted(np.flatnonzero(differs).tolist(), key=lambda n: -abs(findings[n].probability - 0.5)):
        if not left[row] or len(offers) == _MAX_OFFERS:
            continue
        spans = findings[row].spans or table.readings.idea_spans(row, idea)
        words = " ".join(texts[row][span.start : span.end] for span in spans)
        actions = (
            _widenings(idea, findings[row], words, suggestions)
            if stated[row]
            else _narrowings(idea, table, row)
        )
        for action in actions:
            wrong = tried(action)
            settles, unsettles = int((differs & ~wrong).sum()), int((wrong & ~differs).sum())
            if not wrong[row] and settles > unsettles:
                example = version.responses.example(rows[row], spans).shortened()
                offers.append(
                    Offer(
                        edit=action[0],
                        finding=findings[row],
                        example=example,
                        settles=settles,
                        unsettles=unsettles,
                    )
                )
                left &= wrong
                break
    offers.sort(key=lambda offer: offer.unsettles - offer.settles)
    return Offers(
        offers=tuple(offers), judged=len(rows), disagreements=int(differs.sum()), notice=table.notice
    )


def _is_firm(finding: Finding) -> bool:
    """Not where a person, the rubric or a value has decided, which no pattern changes."""
    if finding.decided_by == "similarity":
        return abs(finding.probability - 0.5) >= _SURE_SIMILARITY
    return finding.decided_by in ("entailment", "pattern") and not finding.is_unsure


def _sample(version: Version, idea: Idea) -> Sequence[int]:
    """Those on which the patterns are likeliest to be wrong, each text once."""
    found, rows = version.rows(idea), []
    unmatched = (*rank_responses(version, idea, "missed"), *np.flatnonzero(~found).tolist())
    for ranked in (unmatched, rank_responses(version, idea, "doubtful")):
        distinct: dict[str, int] = {}
        for row in ranked:
            distinct.setdefault(version.responses[row].text.strip().casefold(), row)
        rows += [row for text, row in distinct.items() if text][: MAX_JUDGED // 2]
    return rows


def _widenings(idea: Idea, finding: Finding, words: str, suggestions: Suggestions) -> Iterator[Action]:
    """For words that state the idea and are not matched, the most general edit first."""
    for head, text in suggestions.stand_ins(idea, words, plausible=True):
        yield (e.DecideAlternative(word=head, alternative=text, decision="accept"),)
    for wording, graph in enumerate(idea.graphs):
        if graph.ordered:
            yield (e.SetOrder(idea=idea.id, wording=wording, ordered=False),)
        if graph.same_sentence:
            yield (e.SetOrder(idea=idea.id, wording=wording, same_sentence=False),)
        required = [word for word in graph.words if word.required and word.instead_of is None]
        for word in required if len(required) > _FEWEST_REQUIRED else ():
            if not word.negated:
                yield (e.RequireWord(idea=idea.id, wording=wording, word=word.id, required=False),)
    if finding.decided_by == "entailment" and 0 < len(words) <= MAX_IDEA_CHARACTERS:
        added = e.AddIdea(idea=_NEW_WORDING, text=words, misconception=idea.misconception)
        yield added, e.MergeIdeas(idea=idea.id, other=_NEW_WORDING)


def _narrowings(idea: Idea, table: FindingsTable, row: int) -> Iterator[Action]:
    """For a response that is matched and does not state the idea."""
    readings, heads = table.readings, {word.head for word in idea.words if word.required}
    for word_class in (each for each in readings.scheme.classes if each.head in heads):
        for other in word_class.alternatives:
            if other.status == "suggested" and any(readings.rows(Step(form))[row] for form in other.forms):
                yield (e.DecideAlternative(word=word_class.head, alternative=other.text, decision="reject"),)
    for wording, graph in enumerate(idea.graphs):
        for word in graph.words:
            is_optional = not (word.required or word.function) and word.instead_of is None
            if is_optional and not readings.rows(Step(word.head, word.negated))[row]:
                yield (e.RequireWord(idea=idea.id, wording=wording, word=word.id, required=True),)
        if not graph.ordered:
            yield (e.SetOrder(idea=idea.id, wording=wording, ordered=True),)
        if not graph.same_sentence:
            yield (e.SetOrder(idea=idea.id, wording=wording, same_sentence=True),)
