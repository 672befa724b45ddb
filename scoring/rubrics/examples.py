"""Lists of correct and incorrect examples, and the description of a correct answer that comes with them."""

import re

from msgspec.structs import replace

from scoring.rubrics.alternatives import listed_answers
from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.grammar import is_term
from scoring.rubrics.levels import PARTLY_RIGHT
from scoring.rubrics.lists import are_terms
from scoring.rubrics.outline import Line
from scoring.rubrics.parsed import MarkingPoint
from scoring.rubrics.splitting import masked, quotations, sentences, unquoted, without_stop
from scoring.rubrics.vocabulary import asks_for_a_name, overlap

_INSTANCES = re.compile(r"(?i)\b(?:e\.g\.|i\.e\.|for example|for instance)[,:]?\s+")
_MISTAKEN = re.compile(
    r"(?i)\b(?:may|might|will) (?:incorrectly|wrongly|mistakenly) \w+ that (.+?)(?:[—–;]|, but |\.?$)"
)
# An entry that describes a kind of answer, and is not one.
_DESCRIBES = re.compile(
    r"""(?ix) \b(?:answers|responses|students)\b
    | ^(?:any(?:thing)?|synonyms?|antonyms?|combinations?|variations?|words\ (?:that|in|from)|blank
        |off.topic)\b"""
)


def instances(line: Line, prompt: str, *, described: bool) -> list[str]:
    """The answers that an entry in a list of examples gives. `described` says that it describes a kind."""
    text = line.text
    describes = described or _DESCRIBES.search(masked(text))
    if given := _INSTANCES.search(text):
        rest = text[given.end() :]
        rest = rest.rstrip(".").removesuffix(")") if rest.count(")") > rest.count("(") else rest
        if describes or are_terms(rest) or not _is_sentence(text[: given.start()]):
            return quotations(rest) or listed_answers(rest, prompt)
    if mistaken := _MISTAKEN.search(text):
        return [mistaken[1]]
    if describes:
        listed = text.partition(": ")[2]
        return listed_answers(listed, prompt) if are_terms(listed) else []
    if asks_for_a_name(prompt) and re.fullmatch(r"[A-Za-z-]+(?:, [a-z-]+(?: [a-z-]+)?)+\.?", text):
        return listed_answers(text, prompt)
    if text.startswith(('"', "“")) and quotations(text):
        return quotations(text)
    return [] if text.endswith(":") else [unquoted(text)]


def add_correct(draft: RubricDraft, examples: list[tuple[Line, str]]) -> None:
    """Whole answers that earn the top score, or else the members of which the question asks for several."""
    scale, needed = draft.item.scale, draft.count_asked or 1
    if 1 < needed < len(examples) and all(is_term(text) and "," not in text for _, text in examples):
        _reduce_to_criteria(draft)
        for line, text in examples:
            draft.add(line, MarkingPoint(text=text, group=f"Any {needed} of these"))
        draft.listed = True
        return
    for line, text in examples:
        draft.add_example(line, text, scale.maximum)
        claim = re.sub(r"(?<=[a-z]) \([a-z][a-z ]+\)$|^that ", "", text)
        if not draft.earning:
            _reduce_to_criteria(draft)
            draft.points.append(MarkingPoint(text=claim, written=claim))
        elif len(whole := [at for at in draft.earning if draft.points[at].group != PARTLY_RIGHT]) == 1:
            draft.extend(whole[0], "accepted", [without_stop(claim)])
        elif len(scale.points) == 2:
            for at in draft.earning:
                nearest = max(sentences(claim), key=lambda each: overlap(draft.points[at].text, each))
                draft.extend(at, "accepted", [nearest])


def add_incorrect(draft: RubricDraft, examples: list[tuple[Line, str]]) -> None:
    right = [text for text, score in draft.examples.items() if score == draft.item.scale.maximum]
    kind = "rejected" if len(draft.item.scale.points) == 2 else "ignored"
    for line, text in examples:
        draft.add_example(line, text, draft.item.scale.minimum)
        # "No" may be listed as too little, and still be how a right answer begins.
        part_of_right = any(
            re.search(rf"(?<!\S){re.escape(without_stop(text))}(?![\w^])", each) for each in right
        )
        for at in () if part_of_right else draft.earning:
            draft.extend(at, kind, [without_stop(text)])


def _reduce_to_criteria(draft: RubricDraft) -> None:
    """Where examples are the only content, what came before cannot be checked."""
    for line, pieces in draft.pieces.items():
        if any(piece.part == "criterion" for piece in pieces):
            draft.record(line, "unread")
    draft.points = [p if p.misconception else replace(p, criterion=True, points=0) for p in draft.points]


def _is_sentence(text: str) -> bool:
    return len(text.split()) > 5 and not text.rstrip().endswith((",", "("))
