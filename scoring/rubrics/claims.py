"""The separate claims that a model answer's sentence makes, and a claim turned around (ORA)."""

import re

from scoring.rubrics.alternatives import EITHER
from scoring.rubrics.coordination import with_shared_words
from scoring.rubrics.grammar import (
    MAX_TERM_WORDS,
    has_auxiliary,
    has_verb,
    is_term,
    is_verb,
)
from scoring.rubrics.splitting import masked, split, without_stop
from scoring.rubrics.vocabulary import content_stems, strip_lead_in
from scoring.text.questions import ASKS_ORDER

_LIST_BREAK = re.compile(
    r"(?i),\s+(?:and\s+)?|(?<=[a-z]),(?=[a-z])"
    # Not inside a number in words.
    r"|(?<!hundred)(?<!thousand)(?<!million)\s+(?:and|&)\s+(?!(?:a|one|two|three) (?:half|third|quarter))"
)
_CLAUSE_BREAK = re.compile(
    r"(?i),?\s+(?:whereas|and that)\s+|, that (?=.* and that )|,\s+(?:but|while|and then|then)\s+"
)
_AND = re.compile(r",?\s+(?:AND|PLUS)\s+(?:that\s+)?")
_MEMBERS_GIVEN = re.compile(r"(?i)(?:\(|\bsuch as |: )(?:e\.g\.,? |i\.e\.,? )?([^()]+ and [^()]+)\)?$")
_OPPOSITES = dict(
    pair.split(":")
    for pair in """more:less fewer:more higher:lower greater:smaller larger:smaller bigger:smaller
    faster:slower
    quicker:slower hotter:colder warmer:cooler longer:shorter taller:shorter heavier:lighter stronger:weaker
    thicker:thinner closer:further nearer:further older:younger harder:softer brighter:dimmer better:worse
    wider:narrower increases:decreases increase:decrease rises:falls""".split()
)
_OPPOSITES = {second: first for first, second in reversed(_OPPOSITES.items())} | _OPPOSITES


def clauses(sentence: str, prompt: str) -> list[str]:
    """The separate things that a model answer's sentence says: a list's members, or else its clauses."""
    if re.fullmatch(r"(?i)[a-z]{3}[a-z ]*(?: \+ [a-z]{3}[a-z ]*)+", sentence):
        return split(sentence, r" \+ ")
    if len(parts := split(sentence, _AND)) > 1:
        return [clause for part in parts for clause in clauses(strip_lead_in(part), prompt)]
    if _is_one_key(sentence, prompt):
        return [sentence]
    if (listed := sentence.partition(": ")[2]).count(",") > 1:
        return split(listed, _LIST_BREAK)
    if (given := _MEMBERS_GIVEN.search(sentence)) and re.match(r"(?i)(both|all|two|three|four)\b", sentence):
        sentence = given[1]
    both = re.match(r"(?i)both\s+(?=.* and )", sentence)
    parts = split(sentence[both.end() if both else 0 :], _LIST_BREAK)
    is_list = (
        (" and " in sentence or len(parts) > 2 or (len(parts) == 2 and bool(re.search(r"\btwo\b", prompt))))
        and all(0 < len(content_stems(part)) <= MAX_TERM_WORDS for part in parts)
        and not has_auxiliary(sentence)
        and not re.search(r"(?i)\b(between|.both|or|including|such as)\b", masked(sentence))
    )
    parts = parts if is_list else split(sentence, _CLAUSE_BREAK)
    return [re.sub(r"^that (?!is\b)", "", clause) for part in parts for clause in _claim_and_reason(part)]


def halves(claim: str) -> list[str]:
    """The two clauses of a claim that is worth two marks, if it has two."""
    for joint in re.finditer(r",? (?:and(?: so| then)?|so|because|which) ", masked(claim)):
        first, second = claim[: joint.start()], claim[joint.end() :]
        if has_verb(first) and has_verb(second):
            return [first, second]
        if has_verb(first) and " " in second and is_verb(second.split()[0]):
            return with_shared_words([first, second])
    return [claim]


def reverse_argument(claim: str) -> str | None:
    """What ORA accepts: "A is less dense than B" gives "B is more dense than A"."""
    compared = re.fullmatch(r"(.+?) (is|are|has|have|\w+s) (.+) than (.+)", without_stop(claim))
    words = (compared[3] if compared else claim).split()
    turned = [_OPPOSITES.get(word.lower(), word) for word in words]
    changed = sum(a != b for a, b in zip(words, turned, strict=True))
    if compared:
        return f"{compared[4]} {compared[2]} {' '.join(turned)} than {compared[1]}" if changed == 1 else None
    return " ".join(turned) if changed > 1 else None


def _is_one_key(text: str, prompt: str) -> bool:
    """An ordered list, a set of numbers, an equation, or alternatives."""
    terms = all(map(is_term, split(text, _LIST_BREAK)))
    numbers = not re.search(r"[A-Za-z]{3}", re.sub(r"\band\b", "", text))
    return (terms and (numbers or bool(ASKS_ORDER.search(prompt)))) or len(split(text, EITHER)) > 1


def _claim_and_reason(clause: str) -> list[str]:
    parts = re.split(r"(?i),? because ", clause, maxsplit=1)
    return parts if all(len(content_stems(part)) >= MAX_TERM_WORDS for part in parts) else [clause]
