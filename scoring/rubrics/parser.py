"""Reading a rubric, section by section.

Content is taken from the first of these that has any: lists of answers, a model answer, the description
of the top score, what the rubric accepts, and its examples.

`outline` finds the sections, `statements` cuts a line into answers and instructions, and `answers`, `lists`,
`levels` and `examples` add them to a `RubricDraft`. `totals` turns the draft into a `ParsedRubric`.
"""

import re
from functools import lru_cache
from itertools import accumulate

from msgspec.structs import replace

from scoring.items import Item, Scale
from scoring.rubrics import marks
from scoring.rubrics.alternatives import listed_answers
from scoring.rubrics.answer_keys.gift import read_gift
from scoring.rubrics.answer_keys.key import AnswerKey, add_answer_key
from scoring.rubrics.answer_keys.markup import in_markup
from scoring.rubrics.answer_keys.options import read_options
from scoring.rubrics.answer_keys.worths import read_worths
from scoring.rubrics.answers import AnswerReader, Role
from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.examples import add_correct, add_incorrect, instances
from scoring.rubrics.instructions import opens_with
from scoring.rubrics.levels import add_levels
from scoring.rubrics.lists import add_choice, add_table
from scoring.rubrics.outline import Line, Section, lines_of, outline
from scoring.rubrics.parsed import Corrections, MarkingPoint, ParsedLine, ParsedRubric, Piece
from scoring.rubrics.quantities import mark_unit_apart
from scoring.rubrics.splitting import without_stop
from scoring.rubrics.totals import totals

MAX_LINES = 400
MAX_SEPARATORS = 1_500  # commas, semicolons and stops, each of which may part two answers
MAX_LINE_CHARACTERS = 2_000

_SAMPLE = r"(?:examples?|samples?|exemplars?)"
_ROLES: tuple[tuple[Role, str], ...] = (
    (
        "misconceptions",
        r"misconceptions?|(?:^|\b(?:common|typical|frequent|student) )(?:errors|mistakes)(?! in\b)",
    ),
    ("incorrect", rf"(?=.*\b{_SAMPLE}\b).*\b(?:incorrect|wrong|unacceptable|poor|weak|bad)\b|non-examples"),
    (
        "rejected",
        r"(?<!is )\b(?:incorrect|wrong|unacceptable|not accept\w*|do not (?:credit|allow)|reject)\b",
    ),
    ("ignored", r"^ignore|^(?:insufficient|not enough|too vague)"),
    ("correct", rf"(?=.*\b{_SAMPLE}\b).*\b(?:correct|good|acceptable|strong|full|answers|responses)\b"),
    ("accepted", r"^(?:also |other )?(?:accept(?:able|ed)?|allow|alternatives?|also correct)\b"),
    ("note", r"^(?:\w+'?s? )?(?:notes?|guidance|comments?|background|rationale)\b"),
)
_M_CODE = re.compile(r"(?:^|(?<=[.;,] )|(?<=[(\[]))M([1-9])(?=[ :)\]])")
_REQUIREMENT = re.compile(r"(?i)(?:the )?(?:student|response|answer|must)\b")


@lru_cache(maxsize=256)
def parse_rubric(item: Item, corrections: Corrections = ()) -> ParsedRubric:
    lines = lines_of(item.rubric, dict(corrections))
    draft = RubricDraft(item)
    separators = accumulate(len(re.findall(r"[,;./(]", line.text)) for line in lines)
    readable = [
        line
        for line, so_far in zip(lines[:MAX_LINES], separators, strict=False)
        if len(line.text) <= MAX_LINE_CHARACTERS and so_far <= MAX_SEPARATORS
    ]
    for line in set(lines).difference(readable):
        draft.record(line, "unread")
    _read_m_codes_as_one_mark(readable, item.scale)
    sections = outline(_after_answer_key(draft, readable), item.scale)
    parsed = _Parser(draft, sections).parse()
    # A rubric of a word or two is a key, even "NOT gate" or "Credit".
    bare = len(lines) == 1 and re.fullmatch(r"(?i)(?!any|answers?|see)[a-z]+( [a-z]+)?", lines[0].text)
    if bare and not (parsed.marking_points or corrections):
        return parse_rubric(item, ((lines[0].written, "idea"),))
    return replace(parsed, lines=tuple(_shown(line, draft.pieces[line]) for line in lines))


def _read_m_codes_as_one_mark(lines: list[Line], scale: Scale) -> None:
    """In mathematics M2 is two marks. Where M1, M2, M3 would add up past the scale, each is one."""
    numbers = [int(found) for line in lines for found in _M_CODE.findall(line.text)]
    counting = list(dict.fromkeys(numbers))
    if counting == list(range(1, len(counting) + 1)) and sum(counting) > scale.maximum - scale.minimum:
        for line in lines:
            line.text = _M_CODE.sub("M1", line.text)


def _after_answer_key(draft: RubricDraft, lines: list[Line]) -> list[Line]:
    """Read the rubric's answer key, if it has one, and give back the other lines."""
    item, free = draft.item, [line for line in lines if not line.chosen]
    key = read_gift(free, item.prompt) or read_options(lines, item) or read_worths(free, draft) or AnswerKey()
    key.unsure += in_markup([line for line in free if line not in key.lines], item.prompt)
    add_answer_key(draft, key)
    return [line for line in lines if line not in key.lines]


def _shown(line: Line, pieces: list[Piece]) -> ParsedLine:
    """A piece that is the whole line does not repeat it."""
    if all(piece.part == "note" for piece in pieces):
        return ParsedLine(line.written, (Piece("note"),))
    whole = without_stop(line.text)
    short = (replace(piece, text="") if without_stop(piece.text) == whole else piece for piece in pieces)
    return ParsedLine(line.written, tuple(dict.fromkeys(short)))


def _role(section: Section) -> Role:
    if marks.CHOICE.search(section.heading):
        return "answers"
    return next(
        (role for role, words in _ROLES if re.search(words, section.heading, re.IGNORECASE)), "answers"
    )


class _Parser:
    def __init__(self, draft: RubricDraft, sections: list[Section]) -> None:
        self.draft, self.sections = draft, sections
        self.scale, self.prompt = draft.item.scale, draft.item.prompt
        self.levels = [section for section in sections if section.level is not None]
        self.correct: list[tuple[Line, str]] = []
        self.incorrect: list[tuple[Line, str]] = []
        examples = any(_role(s) == "correct" and s.lines and s.level is None for s in sections)
        self.answers = AnswerReader(draft, sections, has_examples=examples, has_list=self._has_list(examples))

    def parse(self) -> ParsedRubric:
        draft = self.draft
        bullets = [line.text for section in self.sections for line in section.lines if line.bulleted]
        # Each of "Student states ..." and "Student explains ..." is a requirement.
        if len(self.scale.points) == 2 and sum(bool(_REQUIREMENT.match(text)) for text in bullets) > 1:
            draft.limits.append("all required")
        for section in self.sections:
            self._read(section)
        if self.answers.model_answer:
            texts = [text.rstrip(".") for text in self.answers.model_answer]
            draft.examples.setdefault(". ".join(texts), self.scale.maximum)
        mark_unit_apart(draft)
        draft.split_in_two()
        add_levels(draft, self.levels)
        if not draft.earning and not self.correct:
            self._answers_from_instructions()
        add_correct(draft, self.correct)
        add_incorrect(draft, self.incorrect)
        return totals(draft, self.levels)

    def _has_list(self, has_examples: bool) -> bool:
        """Whether any list names content, found by reading the lists alone."""
        trial = AnswerReader(
            RubricDraft(self.draft.item), self.sections, has_examples=has_examples, has_list=True
        )
        for section in self.sections:
            if section.level is None and _role(section) == "answers":
                trial.read(section, [line for line in section.lines if not line.chosen], "answers")
        tabled = any(len(section.table) > 1 for section in self.sections)
        return bool(trial.draft.earning) or (tabled and bool(self.levels))

    def _read(self, section: Section) -> None:
        draft, role = self.draft, _role(section)
        if section.opening:
            level = section.level is not None and not section.heading
            draft.record(
                section.opening, "level" if level else "heading", number=section.level if level else None
            )
        if section.level is not None:
            chosen = [line for line in section.lines if line.chosen]
            section.lines = [line for line in section.lines if not line.chosen]
            for line in section.lines:
                if line is not section.opening and not section.heading:
                    draft.record(line, "level", number=section.level)
            self.answers.read(section, chosen, "answers")
            return
        if role in ("correct", "accepted") and not draft.points and self._earn_separately(section):
            role = "answers"
        if role in ("correct", "incorrect"):
            self._read_examples(section, self.correct if role == "correct" else self.incorrect)
        else:
            self.answers.read(
                section, section.lines + (add_table(draft, section) if section.table else []), role
            )

    def _earn_separately(self, section: Section) -> bool:
        """Whether "Sample answers" heads a list of things that each earn a point."""
        whole = re.search(r"(?i)full|complete|correct", section.heading) and not self.draft.asks_for_several
        return len(self.scale.points) > 2 and len(section.lines) > 1 and not whole

    def _read_examples(self, section: Section, found: list[tuple[Line, str]]) -> None:
        describing: Line | None = None
        for line in section.lines:
            if describing and line.indent <= describing.indent:
                describing = None
            if line.chosen or opens_with(line.text) or re.match(r"(?i)note\b", line.text):
                self.answers.read(section, [line], "note")
                continue
            found += [(line, text) for text in instances(line, self.prompt, described=bool(describing))]
            if re.search(r"(?i)\b(may|might|will|that):$", line.text):
                describing = line

    def _answers_from_instructions(self) -> None:
        draft = self.draft
        for line, statement in draft.take_accepted_as_answers():
            if draft.earning and not draft.asks_for_several:
                draft.instruct(line, statement, beside=False)
            elif not add_choice(draft, line, statement.text):
                first, *others = listed_answers(statement.text, self.prompt) or [statement.text]
                if draft.asks_for_several:
                    draft.latest = [draft.add(line, MarkingPoint(text=each)) for each in (first, *others)]
                    draft.listed = True
                else:
                    draft.add(line, MarkingPoint(text=first, accepted=tuple(others)))
