"""A multiple-choice question's options, with the right ones starred, ticked or named below them."""

import re
from string import ascii_uppercase

from scoring.items import Item
from scoring.rubrics.answer_keys.key import AnswerKey, KeyedAnswer
from scoring.rubrics.grammar import is_term
from scoring.rubrics.instructions import classify
from scoring.rubrics.outline import Line
from scoring.rubrics.splitting import split, without_stop
from scoring.rubrics.vocabulary import asks_for_a_name, count_asked, strip_lead_in

_OPTION = re.compile(
    r"""(?x) (?:[-•]\ )? (?P<star>\*(?!\ \w\w)\ ?)?
    (?: (?P<label>\(?(?P<letter>[A-Ha-h])[.)] | [(\[]\ ?[)\]] | ☐ | (?P<box>[(\[][xX*✓][)\]]|[☑☒]))[ ]
      | \d[.)]\  | (?P<plus>\+\ ) )? (?P<text>.+?)
    (?P<tick>\ ?[*✓✔✅]|\ (?i:[(\[](?:correct|right|key)(?:\ answer)?[)\]]|(?:[-–—←]|<-+)\ correct))?"""
)
_IN_A_ROW = re.compile(r"(?i)(?:options|choices): (.+)")
_LEAST_UNLABELLED = 3  # With fewer, a tick may be a mark, and the line after it another wording.
_NEXT_OPTION = r"[,;]? (?=\*?\(?[B-Hb-h]\) |\*?[B-H]\. |(?i:answer|key): )"
_RIGHT_LETTERS = re.compile(
    r"(?i)(?:the )?(?:(?:correct|right)(?: answers?| options?)?|answers?|ans|key)(?: ?[:=-]| is| are) ?"
    r"(?P<letters>\(?[a-h]\)?(?:(?:, ?|,? and | & )\(?[a-h]\)?)*)\.?"
)


def read_options(lines: list[Line], item: Item) -> AnswerKey | None:
    """`lines` include those that a person has corrected, which keep their place among the options."""
    if key := _named_among(lines):
        return key
    parts = [(line, part) for line in lines for part in split(line.written, _NEXT_OPTION)]
    if not (options := _options(parts)):
        return None
    named = [(line, found) for line, part in parts if (found := _RIGHT_LETTERS.fullmatch(part))]
    right_letters = {each for _, found in named for each in re.findall(r"\b\w\b", found["letters"].upper())}
    right = [
        found
        for _, found in options
        if any(found.group("star", "box", "tick"))
        or (found["plus"] and len(item.scale.points) == 2)  # On a longer scale, these may be pros and cons.
        or (found["letter"] or "").upper() in right_letters
    ]
    used = list(dict.fromkeys(line for line, _ in (*options, *named) if not line.chosen))
    if not right:
        # Bold or colour may have marked the right one. Taking each for an answer would credit any choice.
        only_options = len(options) == len(parts) > len(item.scale.points)
        if not (only_options and all(found["letter"] and is_term(found["text"]) for _, found in options)):
            return None
        picked = [line for line, _ in options if line.chosen == "idea"]
        answers = [_answer(line, found, line in picked) for line, found in options if line in used + picked]
        return AnswerKey(used + picked, answers) if picked else AnswerKey(used, unsure=used)
    if len(right) == len(options):
        return None
    one_will_do = asks_for_a_name(item.prompt) and not re.search(r"(?i)\b(all|each|every)\b", item.prompt)
    share = 1 if one_will_do else 1 / min(count_asked(item.prompt) or len(right), len(right))
    answers = [_answer(line, found, share * (found in right)) for line, found in options if line in used]
    return AnswerKey(used, answers)


def _options(parts: list[tuple[Line, str]]) -> list[tuple[Line, re.Match[str]]]:
    """Those with letters from A on, or with boxes, or else a list of nothing but terms."""
    options = [(line, found) for line, part in parts if (found := _OPTION.fullmatch(part))]
    is_bare_list = len(options) >= _LEAST_UNLABELLED and all(_is_plain_term(f["text"]) for _, f in options)
    options = [(line, found) for line, found in options if found["label"] or is_bare_list]
    letters = "".join(found["letter"] or "" for _, found in options).upper()
    return options if len(options) > 1 and letters in ("", ascii_uppercase[: len(options)]) else []


def _named_among(lines: list[Line]) -> AnswerKey | None:
    """ "Options: oak, elm" is no list of right answers where another line names one of them."""
    for line in lines:
        listed = split(found[1].lower(), r"[,;/] ") if (found := _IN_A_ROW.fullmatch(line.text)) else []
        if not line.chosen and any(
            without_stop(strip_lead_in(other.text)).lower() in listed for other in lines
        ):
            return AnswerKey([line])
    return None


def _is_plain_term(text: str) -> bool:
    return is_term(text) and classify(text).kind == "answer" and not re.search(r"[:=(✗✘❌]|(?i:^any )", text)


def _answer(line: Line, option: re.Match[str], share: float) -> KeyedAnswer:
    """A right option's letter and its words are each the answer."""
    if not (share and option["letter"]):
        return KeyedAnswer(line, option["text"], share)
    letter = option["letter"].upper()
    return KeyedAnswer(line, letter, share, (option["text"], f"{letter}) {option['text']}"))
