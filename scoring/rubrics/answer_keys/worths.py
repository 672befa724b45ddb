"""Answers with their worth beside them: `Nile = 2`, `Delta 50%`, `Delta - half marks`, `Amazon ✗`.

A bare number may instead be the answer, as in `gradient = 1`. The question and the scale tell which.
"""

import re
from typing import NamedTuple

from scoring.items import Scale
from scoring.rubrics import marks
from scoring.rubrics.answer_keys.key import AnswerKey, KeyedAnswer, score_for
from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.grammar import is_term
from scoring.rubrics.instructions import classify
from scoring.rubrics.outline import Line
from scoring.rubrics.phrases import any_of, compiled
from scoring.rubrics.splitting import split
from scoring.rubrics.vocabulary import overlap, subject_stems

_PERCENT = r"[-−]?\d{1,3}(?:\.\d+)? ?%"
_POINTS = rf"[-−+]?{marks.NUMBER}(?: ?{marks.POINTS})?"
_IN_WORDS = {
    r"full (?:marks?|credit|points)|correct|[✓✔✅]": 1.0,
    r"(?:half(?: a)?|part|partial) (?:marks?|credit|points)|partly correct": 0.5,
    r"(?:no|zero) (?:marks?|credit|points)|incorrect|wrong|[✗✘❌]": 0.0,
}
_WORTH = rf"{_PERCENT}|{marks.NUMBER}/\d+|{_POINTS}|{'|'.join(_IN_WORDS)}"
_FORMS = [
    compiled(rf"(?P<text>.+?)(?: ?(?:[-=]>|[=:|→—]|\.{{3,}}) ?| [-–] |, ?)(?P<worth>{_WORTH})\.?"),
    compiled(rf"(?P<text>.+?) [(\[{{](?P<worth>{_WORTH})[)\]}}]\.?"),
    compiled(rf"(?P<text>.+?) (?P<worth>{_PERCENT}|(?:{marks.NUMBER})?/\d+|[-−+]\d|\dm|[✓✔✅✗✘❌])"),
    compiled(rf"(?P<worth>{_PERCENT})(?: ?[:=|–—-])? (?!of\b)(?P<text>.+)"),
]
_ASIDE = compiled(
    rf"(?P<key>[^()]+) \((?:(?P<worth>{_WORTH}) for (?P<text>[^()]+)|(?P<entry>[^()=]+ = [^()]+))\)"
)
_NEXT_ANSWER = re.compile(r"(?<=[\d%)])[,;] (?=\D)|; ")
# Moodle's form has the grade under its answer.
_GRADE = compiled(rf"(?:grade|weight|fraction):? ({_PERCENT})")
_NUMBERED = compiled(r"^answer \d+:? ")
# "Type: 1" is the answer "type 1".
_NUMBERED_KIND = compiled(r"type|class|group|stage|phase|period|factor|zone|step|layer|total|sum|result")
_ANYTHING_ELSE = compiled(r"(?:anything|everything) else|(?:any |all )?other(?:s|wise| answers?)?|else|\*")
_ASKS_NUMBER = compiled(
    any_of(r"""
        \bhow (?!do|did|can|could|is|are|was|were|has|have|would|will|might|should|to\b|the\b|an?\b)\w
        \b(?:calculate|find|solve|evaluate|work out|estimate|measure|count|balance|rank|order|match|label)\b
        \b(?:values?|numbers?|amounts?|shares?|fractions?|ratios?|charges?|coefficients?|scores?)\b
        percent|%|proportion|probabilit|chance|composition|valenc
    """)
)
_ASKS_NAME = compiled(r"\b(?:names?|which|who|whom|where|list|identify|called)\b")
_ASKS_VERDICT = compiled(r"correct|\b(?:right|wrong|true|tick)\b")


class _Entry(NamedTuple):
    line: Line
    text: str
    worth: str

    @property
    def may_be_value(self) -> bool:
        return bool(re.fullmatch(r"[-−+\d.,/% ]+m?", self.worth))


def read_worths(lines: list[Line], draft: RubricDraft) -> AnswerKey | None:
    scale, prompt = draft.item.scale, draft.item.prompt
    entries, used = _entries(lines)
    # Marks such as (1) and [2 points] are read with the rest of the rubric's conventions.
    if not entries or all(_has_usual_mark(entry) for entry in entries if entry.worth):
        return None
    numbers = [entry for entry in entries if entry.may_be_value]
    if _asks_for_numbers(prompt, numbers) or _asks_for_verdicts(prompt, entries):
        return None
    answers = [KeyedAnswer(entry.line, entry.text, _share(entry.worth, scale)) for entry in entries]
    shares, asks_name = [answer.share for answer in answers], bool(_ASKS_NAME.search(prompt))
    in_percent = all("%" in entry.worth for entry in numbers)
    on_scale = all(score_for(draft, abs(share)) is not None for share in shares)
    fits = (max(shares) == 1 and in_percent) or (on_scale and max(shares) > 0)
    if numbers and not (fits and (asks_name or sum(shares) > 0.9 or 1 in shares)):
        is_share = all(abs(share) <= 1 for share in shares)
        return AnswerKey(unsure=used) if asks_name and (len(used) > 1 or is_share) else None
    if 1 not in shares and all(re.match(rf"{_PERCENT} \w", line.text) for line in used):
        return None  # "50% tall" says how many are.
    terms = all(is_term(answer.text) for answer in answers)
    if not terms and shares.count(1) == 1 and len(set(shares)) == len(shares) == len(used) > 1:
        for answer in answers:  # These describe the scores.
            answer.line.text = f"{scale.nearest(scale.from_fraction(answer.share)):g} points: {answer.text}"
        return None
    doubtful = len(numbers) == len(entries) and terms and not asks_name and min(shares) > 0
    return AnswerKey(used, answers, unsure=used if doubtful else [])


def _entries(lines: list[Line]) -> tuple[list[_Entry], list[Line]]:
    """The answers with their lines, or none unless each has a worth. A first without one has full marks."""
    entries: list[_Entry] = []
    used: list[Line] = []
    for line in lines:
        text = _NUMBERED.sub("", line.text)
        if (aside := _ASIDE.fullmatch(text)) and not entries:
            entries.append(_entry(line, aside["key"]) or _Entry(line, aside["key"], ""))
            text = aside["entry"] or f"{aside['text']} = {aside['worth']}"
            text += " points" * bool(aside["worth"] and aside["worth"][-1].isdigit())
        found = [_entry(line, part) for part in split(text, _NEXT_ANSWER)]
        found = found if all(found) else [_entry(line, text)]
        if (grade := _GRADE.fullmatch(text)) and entries and not entries[-1].worth:
            entries[-1] = entries[-1]._replace(worth=grade[1])
        elif all(found):
            entries += [each for each in found if each and not _ANYTHING_ELSE.fullmatch(each.text)]
        elif classify(text).kind != "answer":
            continue
        elif subject_stems(text) and not text.endswith((":", "?")):
            entries.append(_Entry(line, text, ""))
        used.append(line)
    worths = [entry.worth for entry in entries]
    is_bare_key = worths[:1] == [""] and len(worths) > 1 and is_term(entries[0].text)
    if not all(worths[is_bare_key:]) or (is_bare_key and any(re.fullmatch(r"[\d.]+", w) for w in worths)):
        return [], []
    return entries, used


def _entry(line: Line, text: str) -> _Entry | None:
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not found:
        return None
    answer = found["text"]
    words = [answer] if "%" in found["worth"] else subject_stems(answer)
    is_worded = any(re.search(r"[^\W\d_]{2}", each) for each in words)
    is_value = re.search(r"[=<>^*+%]", answer) or _NUMBERED_KIND.fullmatch(answer)
    is_answer = is_worded and not is_value and classify(answer).kind == "answer"
    return _Entry(line, answer, found["worth"]) if is_answer or _ANYTHING_ELSE.fullmatch(answer) else None


def _has_usual_mark(entry: _Entry) -> bool:
    mark = marks.MARK_AFTER.search(entry.line.text)
    return bool(mark and marks.value_of(mark))


def _asks_for_numbers(prompt: str, numbers: list[_Entry]) -> bool:
    """Whether the question asks for a number, or names the things that the numbers stand beside."""
    named = all(overlap(entry.text, prompt) == 1 for entry in numbers) and " or " not in prompt
    return bool(numbers and (named or _ASKS_NUMBER.search(prompt)))


def _asks_for_verdicts(prompt: str, entries: list[_Entry]) -> bool:
    """Whether "Sam: wrong" is the answer to a question about who is right."""
    verdicts = any(re.search(r"(?i)correct|wrong|[✓✔✅✗✘❌]", entry.worth) for entry in entries)
    return verdicts and bool(_ASKS_VERDICT.search(prompt))


def _share(worth: str, scale: Scale) -> float:
    if not re.search(r"\d", worth):
        return next((share for words, share in _IN_WORDS.items() if compiled(words).fullmatch(worth)), 1.0)
    sign = -1 if worth[0] in "-−" else 1
    number, *out_of = map(marks.number_of, re.findall(r"\d+(?:[.,]\d+)?", worth))
    if "%" in worth:
        return sign * number / 100
    if out_of:
        return number / out_of[0] if out_of[0] == scale.maximum else float("inf")
    return -number / (scale.maximum - scale.minimum) if sign < 0 else scale.to_fraction(number)
