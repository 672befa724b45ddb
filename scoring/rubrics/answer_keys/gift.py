"""Moodle's GIFT format, `{=right =%50%half ~wrong#feedback}`, and its embedded answers, `{1:SA:=right}`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from scoring.rubrics.answer_keys.key import AnswerKey, KeyedAnswer
from scoring.rubrics.outline import Line
from scoring.text.questions import ABOUT_CODE

_FIELD = re.compile(
    r"""(?sx) (?<![\\\w{]) \{ \s* (?: (?P<weight>\d*) : (?P<kind>[A-Z_]{2,}) :
        | (?=[=~]|\#\s*[-=~\d]|(?:T|F|TRUE|FALSE)\s*[\#}]) )
    (?P<answers>(?:\\.|[^\\{}])*) \}"""
)
# Without its braces. One sign alone may be a spreadsheet's formula, or mean "about".
_BARE = re.compile(r"(?s)(?P<answers>=(?:%\d|[^\W\d][^\W\d_]+(?![\w(])).*|~.*\s=\S.*)")
_SIGNED = re.compile(r"(?s)(?P<sign>~?=|~|^)(?:%(?P<percent>-?[\d.]+)%)?(?P<text>(?:\\.|[^\\=~])*)")
_FEEDBACK = re.compile(r"(?s)(?<!\\)#.*")
_VERDICTS = {"T": "True", "TRUE": "True", "F": "False", "FALSE": "False"}
_NUMBER = r"-?\d+(?:\.\d+)?"


def gift_question(text: str) -> tuple[str, str, str] | None:
    """A whole question's title, its words with a blank for each field inside them, and its fields."""
    text = re.sub(r"(?m)^(?://|\$CATEGORY:).*", "", text).strip()
    if not (fields := [field[0] for field in _FIELD.finditer(text)]):
        return None
    titled = re.match(r"::(.*?)::", text)
    asked = _FIELD.sub("___", text[titled.end() if titled else 0 :]).replace("####", "").strip()
    asked = re.sub(r"^\[(?:html|markdown|moodle|plain)\]|(?:^|(?<=[.?!:]))\s*___$", "", asked)
    return titled[1].strip() if titled else "", re.sub(r"\\([~=#{}:])", r"\1", asked), "\n".join(fields)


def read_gift(lines: list[Line], prompt: str) -> AnswerKey | None:
    text = "\n".join(line.written for line in lines)
    starts = [0, *accumulate(len(line.written) + 1 for line in lines)]
    bare = None if ABOUT_CODE.search(prompt) else _BARE.fullmatch(text)
    fields = list(_FIELD.finditer(text)) or ([bare] if bare else [])
    blanks = [
        [KeyedAnswer(lines[bisect_right(starts, at) - 1], said, share) for at, said, share in _answers(field)]
        for field in fields
    ]
    if not (blanks and all(any(answer.share > 0 for answer in blank) for blank in blanks)):
        return None
    # What stands before the answers is the question and its title.
    key = AnswerKey(lines[: bisect_right(starts, fields[-1].end() - 1)])
    if all(" -> " in answer.text for answer in blanks[0]):
        pairs = [answer._replace(text=answer.text.replace(" -> ", ": ")) for answer in blanks[0]]
        key.answers = [pair._replace(share=1 / len(pairs)) for pair in pairs]
        key.unsure = [pair.line for pair in pairs]  # Nothing checks what a response pairs with what.
    elif len(blanks) == 1:
        key.answers = blanks[0]
    else:
        weights = [int(field["weight"] or 1) or 1 for field in fields]
        for blank, weight in zip(blanks, weights, strict=True):
            best, *others = sorted(blank, key=lambda answer: -answer.share)
            names = tuple(other.text for other in others if other.share == best.share)
            key.answers.append(best._replace(share=weight / sum(weights), other_names=names))
            key.unsure += [other.line for other in others if 0 < other.share < best.share]
        if not all(field["kind"] for field in fields):
            key.unsure = key.lines  # GIFT has one field a question, so these are several questions.
    return key


def _answers(field: re.Match[str]) -> Iterator[tuple[int, str, float]]:
    """Where each answer of a field starts, its text and its share."""
    body, start = field["answers"].partition("####")[0], field.start("answers")
    if verdict := _VERDICTS.get(_FEEDBACK.sub("", body).strip()):
        yield start, verdict, 1.0
        return
    numeric = body.startswith("#") or field.groupdict().get("kind") in ("NUMERICAL", "NM")
    for found in _SIGNED.finditer(re.sub(r"^#", " ", body) if numeric else body):
        text = re.sub(r"\\(.)", r"\1", " ".join(_FEEDBACK.sub("", found["text"]).split()))
        # An answer is found inside a response in any case, which is all that these wildcards ask.
        text = re.sub(r"^\*+ ?(.*?) ?\*+$", r"\1", text)
        is_right = "=" in found["sign"] or (body.startswith("#") and not found["sign"])
        share = _share(found["percent"]) if found["percent"] else float(is_right)
        if text.strip("*"):
            yield start + found.start("text"), _in_words(text) if numeric else text, share


def _share(percent: str) -> float:
    return min(max(float(percent) / 100, -1), 1) if re.fullmatch(_NUMBER, percent) else 0.0


def _in_words(number: str) -> str:
    """`3:0.1` is a tolerance, and `1..5` a range."""
    number = re.sub(r":0(?:\.0+)?$", "", number)
    return re.sub(rf"^({_NUMBER})\.\.", r"\1 to ", number).replace(":", " ± ")
