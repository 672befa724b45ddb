"""Split a rubric document into prompt, passage, rubric and score scale, by the cues that people write."""

import re
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from scoring.formats.cells import one_line
from scoring.formats.documents import read_document
from scoring.formats.lines import DocumentLine, text_lines
from scoring.formats.pictures import Picture
from scoring.formats.scales import LEVEL, stated_scale
from scoring.items import Scale
from scoring.rubrics.answer_keys.gift import gift_question

_LABELS = {
    "prompt": r"(?:(?:item|writing|student|test|the) )?(?:prompt|question|task|stem)",
    "stimulus": r"(?:reading |source |the )?(?:passage|stimulus)|(?:reading|source)(?: text| material)?|text"
    r"|article|excerpt|scenario|background",
    "rubric": r"(?:[\w-]+ ){0,2}rubric"
    r"|(?:scoring|marking|grading)(?: (?:guide(?:lines?)?|criteria|notes|key))?"
    r"|mark(?:ing)? scheme|answer key|key (?:elements|ideas|points|concepts)|(?:success )?criteria|exemplar"
    r"|(?:(?:model|sample|correct|expected|possible|acceptable|reference|ideal|exemplary) ){1,2}"
    r"(?:answer|response)s?|answers?|solution|indicative content|look[- ]fors?",
}
# "Prompt", "Question 3 (2 marks): Why...", "Reading passage—Tides", "Rubric for Tides"
_PART_LABELS = {
    part: re.compile(
        rf"(?:\d[.)] )?(?:{label})(?: #?\d{{1,3}}[a-z]?)?(?: ?[(\[][^()]{{1,30}}[)\]])?"
        r"(?:[:.]?$|(?:: ?\|?| \|| ?[—–]| -|(?<=\d)[.)]) ?(?P<rest>.*)| for (?P<subject>[^.?!]{1,60})$)",
        re.IGNORECASE,
    )
    for part, label in _LABELS.items()
}
_IN_HEADING = {
    "rubric": re.compile(r"(?i)\b(?:rubric|scoring|mark scheme|answer key)\b"),
    "stimulus": re.compile(r"(?i)\b(?:passage|stimulus)\b"),
    "prompt": re.compile(r"(?i)\bprompt\b"),
}
# Whatever it starts with: "Reading for Information Scoring Rubric—Tides", "Question 3: Mark scheme".
_RUBRIC_HEADING = re.compile(
    r"(?i)(?:(?:reading|source|text|passage|article|question|task|prompt)\b[^.?!|]{0,60} )"
    r"(?<!the )(?<! a )(?:rubric|mark(?:ing)? scheme|answer key|scoring guide)(?:[ —–:(-][^.?!|]{0,60})?"
)
_RUBRIC_TITLE = re.compile(r"(?i)[^.?|]*\brubric\b[^.?|]*")
_ASKS = re.compile(
    r"(?i)\?|(?:^|[.,] )(?:explain|describe|identify|list|name|state|compare|give|define|suggest|outline"
    r"|discuss|summari[sz]e|predict|write|draw|calculate)\b"
)
_AWARDS = re.compile(
    r"(?i)(?:award|accept|allow|any \w+ (?:of|from))\b|(?:give )?(?:\d|one) (?:point|mark)s? for"
)
_READ = re.compile(
    r"(?i)read (?:the|this) (?:following )?(?:passage|text|story|article|excerpt|poem)\b.{0,80}"
)
_METADATA = re.compile(r"[^:|.?]{1,40}(?::| \|) .{1,120}")
_SHORT = 60  # Characters, of a title.
_PASSAGE_WORDS = 120
_STORY_WORDS = 250  # Above the longest account of an experiment in ASAP's prompts.
_TASK_WORDS = 100
_SPEECH = re.compile(r"[?!,.][”\"’] |[?!,][”\"’]$")


class RubricDocument(Struct, frozen=True, kw_only=True):
    title: str = ""
    prompt: str = ""
    stimulus: str = ""
    rubric: str = ""
    scale: Scale | None = None
    """None where the document does not say."""
    left_out: str = ""
    """Lines about the item, such as its subject and grade, that belong to no part."""
    pictures: tuple[Picture, ...] = ()
    lost_pictures: int = 0


def read_rubric_document(data: bytes, name: str) -> RubricDocument:
    document = read_document(data, name)
    split = _split(document.lines)
    title = split.title or one_line(PurePath(name).stem.replace("_", " "), _SHORT)
    return replace(split, title=title, pictures=document.pictures, lost_pictures=document.lost_pictures)


def split_rubric(text: str) -> RubricDocument:
    """Split pasted text."""
    return _split(text_lines(text))


def _part_started(line: DocumentLine) -> tuple[str, str] | None:
    """The part that a line starts, and whatever follows its label."""
    if _RUBRIC_HEADING.fullmatch(line.text) and not _ASKS.search(line.text):
        return "rubric", ""
    for part, cue in _PART_LABELS.items():
        if match := cue.match(line.text):
            return part, match["rest"] or match["subject"] or ""
    # A PDF does not say which lines are headings.
    if line.heading or (len(line.text) <= _SHORT and _RUBRIC_TITLE.fullmatch(line.text)):
        return next(((part, "") for part, words in _IN_HEADING.items() if words.search(line.text)), None)
    return None


def _split(lines: list[DocumentLine]) -> RubricDocument:
    typed = "\n".join("####" * line.heading + line.text for line in lines)  # GIFT's sign for feedback
    if (gift := gift_question(typed)) and not any(map(_part_started, lines)):
        return RubricDocument(title=gift[0], prompt=gift[1], rubric=gift[2])
    cover, lines = _take_cover(lines)
    parts, title = _sections(lines)
    top = parts.pop("")
    filled = [line for line in top if line]
    titled = next((line for line in lines if line.text), DocumentLine(""))
    brief = filled and len(titled.text) <= _SHORT and not re.search(r"[.?!:]|^- ", titled.text)
    if brief and (titled.heading or (len(filled) + len(parts) > 1 and not _ASKS.search(titled.text))):
        title = title or filled[0]
        top.remove(filled[0])
    metadata = [line for line in top if _METADATA.fullmatch(line) and not _ASKS.search(line)]
    # Above a labelled prompt, "Grade: 10" is about the item. In an unlabelled one it may be the data.
    if "prompt" not in parts:
        metadata = []
    _place_unlabelled([line for line in top if line not in metadata], parts)
    if "stimulus" not in parts:
        parts["stimulus"] = _take_passage(parts["prompt"]) or _take_story(parts["prompt"])
    prompt, stimulus, rubric = (_joined(parts.get(part, [])) for part in _LABELS)
    return RubricDocument(
        title=title or cover,
        prompt=prompt,
        stimulus=stimulus,
        rubric=rubric,
        scale=stated_scale(rubric, "\n".join([cover, *(line.text for line in lines)])),
        left_out="\n".join(metadata),
    )


def _take_cover(lines: list[DocumentLine]) -> tuple[str, list[DocumentLine]]:
    """A first line such as "Tides Scoring Rubric" names the document where a question and a rubric follow."""
    first, *rest = [at for at, line in enumerate(lines) if line.text] or [0]
    cues = [cue[0] if (cue := _part_started(line)) else "" for line in lines]
    if not rest or cues[first] != "rubric" or not re.search(r"(?i)\w rubric\b", lines[first].text):
        return "", lines
    start = next((at for at in rest if cues[at] == "rubric" or LEVEL.match(lines[at].text)), first)
    asked = any(
        _ASKS.search(line.text) and not line.text.startswith("- ") for line in lines[first + 1 : start]
    )
    return (lines[first].text, lines[first + 1 :]) if asked else ("", lines)


def _sections(lines: list[DocumentLine]) -> tuple[dict[str, list[str]], str]:
    """Each labelled part's lines, under "" those before any label, and the item's name if a label has it."""
    cues = [_part_started(line) for line in lines]
    opening = next((at for at, cue in enumerate(cues) if cue and cue[0] != "rubric"), 0)
    parts: dict[str, list[str]] = {"": []}
    current = title = ""
    for at, (line, cue) in enumerate(zip(lines, cues, strict=True)):
        part, rest = cue or (current, "")
        # A fact sheet's "Scoring: two raters" starts nothing; nor does "Question:" inside a rubric.
        is_metadata = at < opening and bool(_METADATA.fullmatch(line.text)) and len(rest.split()) < 4
        if part == current or is_metadata or (current == "rubric" and part in parts):
            parts[current].append(line.text)
            continue
        current = part
        following = next((later for later in range(at + 1, len(lines)) if lines[later].text), at)
        named = _is_name(rest, line, more=part == "rubric" or not cues[following])
        # In "Answer: light", what follows the label is the rubric itself.
        if named and (part == "prompt" or not (title or ":" in line.text)):
            title = re.sub(r"(?i) (?:item|question)$", "", rest) or title
        if part == "rubric":
            # "Key ideas:" and "Model answer:" say how to read what follows.
            rest = line.text.replace(" | ", ": ", 1) if line.text.count(" | ") == 1 else line.text
        elif named:
            rest = ""
        parts.setdefault(part, []).append(rest)
    return parts, title


def _is_name(rest: str, line: DocumentLine, *, more: bool) -> bool:
    """Whether a label is followed by the item's name, as in "Prompt: Tides", and not by the part's text."""
    if len(rest) > _SHORT or re.search(r"[.?!:|]", rest) or _ASKS.search(rest):
        return False
    labelled = bool(re.search("[:|]", line.text))
    return line.heading or (more and (not labelled or len(rest.split()) < 5))


def _place_unlabelled(top: list[str], parts: dict[str, list[str]]) -> None:
    """Give the lines before any label, and a part that has no label, their places."""
    if "rubric" not in parts:
        source = parts.get("prompt") or parts.get("stimulus") or top
        start = _rubric_start(source, otherwise=0 if source is top else len(source))
        parts["rubric"] = source[start:]
        del source[start:]
    if "prompt" in parts:
        long = _words(top) >= _PASSAGE_WORDS
        parts.setdefault("stimulus" if long else "prompt", [])[:0] = top
        return
    parts["prompt"] = top
    if not any(map(_ASKS.search, top)) and "stimulus" in parts:
        passage = parts["stimulus"]
        asking = [at for at, line in enumerate(passage) if _ASKS.search(line)]
        if asking and any(passage[: asking[-1]]):
            top.extend(passage[asking[-1] :])
            del passage[asking[-1] :]


def _take_passage(prompt: list[str]) -> list[str]:
    """What stands between "Read the passage" and the last line that asks."""
    start = next((at + 1 for at, line in enumerate(prompt) if _READ.fullmatch(line)), len(prompt))
    end = max((at for at, line in enumerate(prompt) if _ASKS.search(line)), default=0)
    # The parts of a question follow one another.
    while end > start and re.match(r"- |\(?\w[.)] ", prompt[end - 1]):
        end -= 1
    passage = prompt[start:end]
    del prompt[start:end]
    return passage


def _take_story(prompt: list[str]) -> list[str]:
    """Long prose before or after the lines that set the task, where nothing announces it as a passage."""
    sets_task = [
        bool(_ASKS.search(line)) and _words([line]) <= _TASK_WORDS and not _SPEECH.search(line)
        for line in prompt
    ]
    end = len(prompt)
    for at in reversed(range(len(prompt))):
        if _words(prompt[at:]) > _TASK_WORDS or (end < len(prompt) and prompt[at] and not sets_task[at]):
            break
        end = at if sets_task[at] else end
    start = 0
    while start < end and (not prompt[start] or sets_task[start] or prompt[start].startswith("Read ")):
        start += 1
    story = prompt[start:end]
    # An experiment's steps and data belong to its question.
    prose = [line for line in story if not re.match(r"- |\(?\w[.)] |.* \| ", line)]
    if _words(prose) < _STORY_WORDS or not any(prompt[:start] + prompt[end:]):
        return []
    del prompt[start:end]
    return story


def _words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def _rubric_start(lines: list[str], otherwise: int) -> int:
    """An unlabelled rubric follows the last line that asks, and starts no later than the first score."""
    level = next(
        (at for at, line in enumerate(lines) if LEVEL.match(line) or _AWARDS.match(line)), len(lines)
    )
    asking = [at for at, line in enumerate(lines[:level]) if _ASKS.search(line) and not line.startswith("- ")]
    return asking[-1] + 1 if asking else level if level < len(lines) else otherwise


def _joined(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
