"""Descriptions of scores: the content that they name, their examples, and the counts that they ask for."""

import re

from msgspec.structs import replace

from scoring.items import Scale
from scoring.rubrics.claims import clauses
from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.grammar import is_term
from scoring.rubrics.instructions import Statement
from scoring.rubrics.lists import add_choice, is_choice
from scoring.rubrics.outline import Line, Section
from scoring.rubrics.parsed import MarkingPoint
from scoring.rubrics.splitting import quotations, split, unquoted
from scoring.rubrics.statements import statements
from scoring.rubrics.vocabulary import (
    counts_in,
    is_boilerplate,
    is_criterion,
    names_content,
    overlap,
    states_a_fact,
    strip_lead_in,
)

PARTLY_RIGHT = "Partly right"
_SAME_CONTENT = 0.6  # the share of a lower score's words that the top score must have, to be one of its ideas

_EXAMPLE = re.compile(r"(?i)[\s,(]*\b(?:e\.g\.[,:]?|(?:for )?example[,:]|sample(?: answer| response)?:)\s*")
_SHORTFALL = re.compile(
    r"(?i),?\s+(?:but|without|with no|and no|only$|alone$)\b.*|\s*\(.*\)$|^(?:only|just)\s+"
)
_NO_CONTENT = re.compile(
    r"(?i)^(?:(?:only |just |any |exactly )?(?:one|two|three|either|neither|both|all|none)(?: of .*| \w+"
    r"| \w+ \w+)?|\d (?:correct|right)"
    r"|anything else|otherwise|blank.*|off.topic.*|no (?:answer|response|attempt|mention).*|does not .*"
    r"|fails to .*)$"
)


def add_levels(draft: RubricDraft, levels: list[Section]) -> None:
    """Where nothing else names content, the top score's description gives the ideas."""
    scale, named_before = draft.item.scale, bool(draft.earning)
    top = max((section.level or 0 for section in levels), default=0)
    for section in sorted(levels, key=lambda section: -(section.level or 0)):
        score = scale.nearest(section.level or 0)
        if score < scale.maximum and not named_before:
            draft.split_in_two()
        for line in section.lines:
            if section.heading:
                draft.add_example(line, line.text, score)
                if len(draft.earning) == 1 and not draft.listed and scale.minimum < score < scale.maximum:
                    text, points = unquoted(line.text), score - scale.minimum
                    draft.points.append(MarkingPoint(text=text, points=points, group=PARTLY_RIGHT))
                continue
            description = _without_examples(draft, line, score)
            for statement in statements(description, whole=False):
                if statement.kind != "answer":
                    draft.instruct(line, statement, beside=section.level == top)
                elif section.level == top and score == scale.maximum:
                    if not named_before:
                        _add_top(draft, line, statement.text)
                elif draft.earning and not draft.listed:
                    _add_lower(draft, line, statement.text, score)
    if not draft.earning and scale.maximum in draft.examples.values():
        _add_examples_as_ideas(draft)
    for section in levels if not draft.earning and not any(p.criterion for p in draft.points) else ():
        if section.level == top and not section.heading and section.lines:
            draft.add(section.lines[0], MarkingPoint(text=_summary(section), criterion=True))


def partial_credit(draft: RubricDraft) -> tuple[tuple[float, float], ...]:
    """The marking table where a lower score names content of its own, which must never add up to the top."""
    scale = draft.item.scale
    whole = [at for at in draft.earning if draft.points[at].group != PARTLY_RIGHT]
    if len(whole) == len(draft.earning):
        return ()
    span = scale.maximum - scale.minimum
    for at in whole:
        draft.points[at] = replace(draft.points[at], points=span / len(whole))
    if len(whole) == 1:
        return tuple((score - scale.minimum, score) for score in scale.points)
    for at in set(draft.earning).difference(whole):
        draft.points[at] = replace(draft.points[at], points=draft.points[at].points - scale.step / 2)
    between = ((score - scale.minimum - scale.step / 2, score) for score in scale.points[1:-1])
    return (0, scale.minimum), *between, (span, scale.maximum)


def counted_bands(levels: list[Section], scale: Scale) -> tuple[tuple[float, float], ...]:
    """From descriptions such as "One or two key elements", if every score's gives a count that rises."""
    texts = {s.level: s.text for s in levels if s.level and s.level in scale and not s.heading}
    earning = sorted(score for score in texts if score > scale.minimum)
    counts = [min(filter(None, counts_in(texts[score])), default=0) for score in earning]
    if scale.maximum not in earning or not all(counts) or counts != sorted(set(counts)):
        return ()
    return (0, scale.minimum), *zip(map(float, counts), earning, strict=True)


def _add_examples_as_ideas(draft: RubricDraft) -> None:
    """Where the levels name no content but give examples, a response is judged against those."""
    scale = draft.item.scale
    for score in reversed(scale.points[1:]):
        if texts := [text for text, listed in draft.examples.items() if listed == score]:
            group = "" if score == scale.maximum else PARTLY_RIGHT
            points = score - scale.minimum
            draft.points.append(
                MarkingPoint(text=texts[0], accepted=tuple(texts[1:]), points=points, group=group)
            )


def _without_examples(draft: RubricDraft, line: Line, score: float) -> str:
    given = _EXAMPLE.search(line.text)
    rest = line.text[given.end() :] if given else line.text
    quoted = quotations(rest) if given or re.fullmatch(r"[\"“].*[\"”]\.?", rest) else []
    if not (quoted or (given and not given.start())):
        return line.text
    for example in quoted or [rest]:
        draft.add_example(line, example, score)
    return line.text[: given.start()] if given else line.text


def _names_content(draft: RubricDraft, text: str) -> bool:
    if _NO_CONTENT.match(strip_lead_in(text)) and " and " not in text:
        return False
    if is_boilerplate(text) or is_criterion(text, draft.asked):
        return False
    picked = is_term(strip_lead_in(text)) and overlap(strip_lead_in(text), draft.item.prompt) == 1
    return names_content(text, draft.asked) or (picked and names_content(text, ()))


def _add_top(draft: RubricDraft, line: Line, text: str) -> None:
    if is_choice(text) and add_choice(draft, line, text):
        return
    if _names_content(draft, text):
        found = clauses(strip_lead_in(text), draft.item.prompt)
        if len(found) == 1:
            found = split(found[0], r",? and (?=(?:explains|states|says|mentions|names|identifies|notes) )")
        draft.latest = [
            draft.add(line, MarkingPoint(text=each, criterion=is_criterion(each, draft.asked)))
            for each in found
        ]


def _add_lower(draft: RubricDraft, line: Line, text: str, score: float) -> None:
    scale = draft.item.scale
    if score == scale.maximum:
        draft.record(line, "unread", text)  # The rubric's scores run past the item's.
        return
    claim = _SHORTFALL.sub("", strip_lead_in(text)) if score > scale.minimum else strip_lead_in(text)
    if not claim or _NO_CONTENT.match(claim) or not (_names_content(draft, claim) or states_a_fact(text)):
        return
    if score == scale.minimum:
        kind = "ignored" if re.search(r"(?i)\b(only|just|alone)\b", text) else "rejected"
        draft.latest = []
        draft.instruct(line, Statement(kind, _SHORTFALL.sub("", claim), text), beside=False)  # type: ignore[arg-type]
        return
    top = [draft.points[at] for at in draft.earning if draft.points[at].group != PARTLY_RIGHT]
    said = " ".join(text for point in top for text in (point.text, *point.accepted))
    if len(top) == 1 or overlap(claim, said) < _SAME_CONTENT:
        draft.add(line, MarkingPoint(text=claim, points=score - scale.minimum, group=PARTLY_RIGHT))
    elif len(top) == 2 and all(point.points == 1 for point in top):
        # The score that one of two ideas earns alone shows how the top score is shared.
        other, named = sorted(draft.earning[:2], key=lambda at: overlap(claim, draft.points[at].text))
        draft.points[named] = replace(draft.points[named], points=score - scale.minimum)
        draft.points[other] = replace(draft.points[other], points=scale.maximum - score)


def _summary(level: Section) -> str:
    """The sentence of a description that best says what is wanted."""
    said = [each.text for line in level.lines for each in statements(line.text, whole=False)] or [level.text]
    return next((each for each in said if re.search(r"(?i)\b(must|should)\b", each)), level.lines[0].text)
