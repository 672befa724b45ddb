"""Reading a rubric, section by section.

Content is taken from the first of these that has any: lists of answers, a model answer, the description
of the top score, what the rubric accepts, and its examples.
"""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from msgspec.structs import replace

from scoring.items import Item
from scoring.rubrics import marks
from scoring.rubrics.alternatives import clauses, is_term, listed_answers
from scoring.rubrics.draft import Draft
from scoring.rubrics.examples import add_correct, add_incorrect, instances
from scoring.rubrics.instructions import Kind, Statement, opens_with
from scoring.rubrics.levels import add_levels
from scoring.rubrics.lists import add_choice, add_listed, add_table, is_choice
from scoring.rubrics.outline import Line, Section, lines_of, outline
from scoring.rubrics.parsed import ChosenPart, Corrections, MarkingPoint, ParsedLine, ParsedRubric, Piece
from scoring.rubrics.splitting import split, unquoted
from scoring.rubrics.statements import statements
from scoring.rubrics.totals import totals
from scoring.rubrics.vocabulary import (
    asks_for_a_name,
    counts_in,
    is_boilerplate,
    is_criterion,
    sets_a_task,
    states_a_fact,
    strip_lead_in,
)

MAX_LINES = 400
MAX_SEPARATORS = 1_500  # commas, semicolons and stops, each of which may part two answers
_KEY_WORDS = 4  # a key has fewer, and a comment at least as many
MAX_LINE_CHARACTERS = 2_000

Role = Literal["answers", "correct", "incorrect", "misconceptions", "accepted", "rejected", "ignored", "note"]
_SAMPLE = r"(?:examples?|samples?|exemplars?)"
_ROLES: tuple[tuple[Role, str], ...] = (
    ("misconceptions", r"misconceptions?|\b(?:errors|mistakes)\b"),
    ("incorrect", rf"(?=.*\b{_SAMPLE}\b).*\b(?:incorrect|wrong|unacceptable|poor|weak|bad)\b|non-examples"),
    ("rejected", r"\b(?:incorrect|wrong|unacceptable|not accept\w*|do not (?:credit|allow)|reject)\b"),
    ("ignored", r"^ignore|^(?:insufficient|not enough|too vague)"),
    ("correct", rf"(?=.*\b{_SAMPLE}\b).*\b(?:correct|good|acceptable|strong|full|answers|responses)\b"),
    ("accepted", r"^(?:also |other )?(?:accept(?:able|ed)?|allow|alternatives?|also correct)\b"),
    ("note", r"^(?:\w+'?s? )?(?:notes?|guidance|comments?|background|rationale)\b"),
)
_MODEL_ANSWER = re.compile(r"(?i)\b(answer|response|example|exemplar|solution)s?\b")
_REQUIREMENT = re.compile(r"(?i)(?:the )?(?:student|response|answer|must)\b")
_PARTS_OF_ANSWER = re.compile(r"(?i)(?:[,;]|\band|:)\s+(?:and\s+)?(?:(?:first|second|third),\s+)?that\s+")


@lru_cache(maxsize=256)
def parse_rubric(item: Item, corrections: Corrections = ()) -> ParsedRubric:
    lines = lines_of(item.rubric, dict(corrections))
    draft = Draft(item)
    separators = accumulate(len(re.findall(r"[,;./(]", line.text)) for line in lines)
    readable = [
        line
        for line, so_far in zip(lines[:MAX_LINES], separators, strict=False)
        if len(line.text) <= MAX_LINE_CHARACTERS and so_far <= MAX_SEPARATORS
    ]
    for line in set(lines).difference(readable):
        draft.record(line, "unread")
    sections = outline(readable, item.scale)
    parsed = _Parser(draft, sections).parse()
    shown = (
        ParsedLine(line.written, tuple(dict.fromkeys(draft.pieces[line])) or (Piece("note"),))
        for line in lines
    )
    return replace(parsed, lines=tuple(shown))


def _role(section: Section) -> Role:
    if marks.CHOICE.search(section.heading):
        return "answers"
    return next(
        (role for role, words in _ROLES if re.search(words, section.heading, re.IGNORECASE)), "answers"
    )


class _Parser:
    def __init__(self, draft: Draft, sections: list[Section]) -> None:
        self.draft, self.sections = draft, sections
        self.scale, self.prompt = draft.item.scale, draft.item.prompt
        self.levels = [section for section in sections if section.level is not None]
        self.correct: list[tuple[Line, str]] = []
        self.incorrect: list[tuple[Line, str]] = []
        self.model_answer: list[tuple[Line, str]] = []
        self.has_examples = any(_role(s) == "correct" and s.lines and s.level is None for s in sections)
        self.has_list = False

    def parse(self) -> ParsedRubric:
        draft = self.draft
        self.has_list = self._lists_content()
        bullets = [line.text for section in self.sections for line in section.lines if line.bulleted]
        # Each of "Student states ..." and "Student explains ..." is a requirement.
        if len(self.scale.points) == 2 and sum(bool(_REQUIREMENT.match(text)) for text in bullets) > 1:
            draft.limits.append("all required")
        for section in self.sections:
            self._read(section)
        if self.model_answer:
            texts = [text.rstrip(".") for _, text in self.model_answer]
            draft.examples.setdefault(". ".join(texts), self.scale.maximum)
        add_levels(draft, self.levels)
        if not draft.earning and not self.correct:
            self._answers_from_instructions()
        add_correct(draft, self.correct)
        add_incorrect(draft, self.incorrect)
        return totals(draft, self.levels)

    def _lists_content(self) -> bool:
        """Whether a list gives the ideas, so that prose beside it is an example or a note."""
        trial = _Parser(Draft(self.draft.item), self.sections)
        trial.has_list = True
        for section in self.sections:
            if section.level is None and _role(section) == "answers":
                trial._read_answers(section, [line for line in section.lines if not line.chosen], "answers")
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
            self._read_answers(section, chosen, "answers")
            return
        if role in ("correct", "accepted") and not draft.points and self._earn_separately(section):
            role = "answers"
        if role in ("correct", "incorrect"):
            self._read_examples(section, self.correct if role == "correct" else self.incorrect)
        else:
            self._read_answers(
                section, section.lines + (add_table(draft, section) if section.table else []), role
            )

    def _earn_separately(self, section: Section) -> bool:
        """Whether "Sample answers" heads a list of things that each earn a point."""
        whole = re.search(r"(?i)full|complete|correct", section.heading) and (self.draft.count_asked or 1) < 2
        return len(self.scale.points) > 2 and len(section.lines) > 1 and not whole

    def _read_examples(self, section: Section, found: list[tuple[Line, str]]) -> None:
        describing: Line | None = None
        for line in section.lines:
            if describing and line.indent <= describing.indent:
                describing = None
            if line.chosen or opens_with(line.text) or re.match(r"(?i)note\b", line.text):
                self._read_answers(section, [line], "note")
                continue
            found += [(line, text) for text in instances(line, self.prompt, described=bool(describing))]
            if re.search(r"(?i)\b(may|might|will|that):$", line.text):
                describing = line

    def _read_answers(self, section: Section, lines: list[Line], role: Role) -> None:
        draft = self.draft
        plain_list = role != "answers" or (len(lines) > 1 and _heads_a_list(section.heading))
        parent: Line | None = None
        either: int | None = None
        replaced: list[int] = []
        """The marking points for which the next lines, after OR, are alternatives."""
        bullets = sum(line.bulleted and not line.indent for line in lines)
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            nested = parent is not None and line.indent > parent.indent
            parent = parent if nested else line
            if line.chosen and line.chosen != "idea":
                self._read_chosen(line, line.chosen)
            elif re.fullmatch(r"(?i)\W*or\W*", line.text) and len(lines) > 1:
                replaced = draft.latest[-1:] if either is None else draft.earning[either:]
            elif line.text.strip(":").lower() == "either":
                either = len(draft.earning)
            elif following and not (nested or self.has_examples) and _heads(line, following):
                section, parent = Section(heading=line.text.strip(": ")), None
                draft.record(line, "heading")
            else:
                found = statements(line.text, whole=line.bulleted or plain_list or bool(line.chosen))
                # A rubric's first words are an answer, and so is a bullet that the top score needs.
                needed = line.bulleted and not nested and bullets <= self.scale.maximum
                if found and found[0].ambiguous and role == "answers" and (needed or not draft.points):
                    opening = found[0].written
                    if needed or not opens_with(opening) or len(self.sections[0].lines) == len(found) == 1:
                        found[0] = Statement("answer", opening, opening)
                kind, under = "answers" if line.chosen else role, section
                if alternative := bool(replaced):
                    kind, draft.latest = "accepted", [replaced.pop(0)]
                elif nested and parent and line.bulleted and kind == "answers" and not line.chosen:
                    kind, under = self._place_under(parent)
                self._read_line(line, found, under, kind, listed=plain_list, beside=nested or alternative)

    def _place_under(self, parent: Line) -> tuple[Role, Section]:
        """Bullets under an idea explain it. Under a criterion, they are the answers that meet it."""
        if self.has_examples or any(piece.part == "idea" for piece in self.draft.pieces[parent]):
            return "note", Section()
        worth = marks.MARK_AFTER.search(parent.text)
        name = marks.MARK_AFTER.sub("", parent.text)
        count = next(iter(counts_in(name)), 1) or 1
        each = marks.value_of(worth) / count if worth else 1
        return "answers", Section(heading=f"{name} (any {count}, {each:g} points each)")

    def _read_chosen(self, line: Line, part: ChosenPart) -> None:
        if part == "criterion":
            self.draft.add(line, MarkingPoint(text=line.text, criterion=True))
        elif part == "note":
            self.draft.instruct(line, Statement("note", line.text, line.text), beside=False)
        elif part != "idea":
            found = statements(line.text, whole=True)
            named = found[0].text if len(found) == 1 else line.text
            self.draft.instruct(line, Statement(part, named, line.text), beside=False)

    def _read_line(
        self, line: Line, found: list[Statement], section: Section, role: Role, *, listed: bool, beside: bool
    ) -> None:
        draft = self.draft
        answers = [each for each in found if each.kind == "answer"]
        if line.chosen and not answers:
            found = answers = [Statement("answer", line.text, line.text)]
        marked = [each for each in answers if each.points is not None]
        if len(marked) == 1 and not (line.bulleted or marked[0].code) and self._is_total(marked[0], line):
            found = statements(marked[0].text, whole=False) + [
                each for each in found if each is not marked[0]
            ]
            marked = []
        limit = next((each for each in found if each.attached and each.kind == "note"), None)
        if limit and len(answers) == 1 and role == "answers" and _heads_a_list(limit.text):
            choice = f"{answers[0].text} ({limit.text})"
            if add_choice(draft, line, choice):
                found = [each for each in found if each is not limit and each is not answers[0]]
        for statement in found:
            wrong = re.match(r"(?i)(?:common )?(?:misconception|error|mistake)s?\s*:\s*", statement.text)
            if statement.kind != "answer":
                draft.limits += [statement.text] * (statement.kind == "note")
                draft.instruct(
                    line, statement, beside=beside or (bool(answers) and (line.bulleted or bool(marked)))
                )
            elif wrong or role == "misconceptions":
                statement.text = statement.text[wrong.end() if wrong else 0 :]
                add_listed(draft, line, statement, section, wrong=True)
            elif role != "answers":
                kind: Kind = role  # type: ignore[assignment]
                draft.instruct(line, Statement(kind, statement.text, statement.text), beside=beside)
            elif self.has_examples and not line.chosen and self._describes_examples(line, statement, section):
                continue
            elif line.bulleted or listed or marked or line.chosen or is_choice(statement.text):
                add_listed(draft, line, statement, section)
                self._imply_method(statement)
            else:
                self._read_prose(line, statement.text, section)

    def _is_total(self, answer: Statement, line: Line) -> bool:
        """Whether the only mark in the rubric is that of the whole answer."""
        others = (each for section in self.sections for each in section.lines if each is not line)
        alone = not any(marks.MARK_AFTER.search(o.text) or marks.MARK_BEFORE.match(o.text) for o in others)
        return alone and answer.points == self.scale.maximum

    def _imply_method(self, answer: Statement) -> None:
        """By the exam boards' rule, the answer of an A mark also earns the M marks before it."""
        draft = self.draft
        for at in draft.latest if answer.code else ():
            draft.points[at] = replace(
                draft.points[at], notes=(*draft.points[at].notes, f"{answer.code} mark")
            )
            before = at - 1
            while answer.code == "A" and before >= 0 and "M mark" in draft.points[before].notes:
                draft.extend(before, "accepted", [draft.points[at].text, *draft.points[at].accepted])
                before -= 1

    def _describes_examples(self, line: Line, answer: Statement, section: Section) -> bool:
        """Read a line that tells what the correct examples have in common, if this is one."""
        draft, text = self.draft, answer.text
        intro, *claims = split(text, _PARTS_OF_ANSWER)
        if sets_a_task(intro) and claims and ":" in text:
            draft.latest = [draft.add(line, MarkingPoint(text=claim)) for claim in claims]
            draft.limits.append("all required")
        elif re.match(r"(?i)that\b|and that\b", text) and draft.earning:
            draft.add(line, MarkingPoint(text=re.sub(r"(?i)^(?:and )?that ", "", text)))
        elif (
            answer.points is None
            and (
                (
                    sets_a_task(text)
                    and not re.search(r"(?i)\b(names|mentions|says|states) (?!the|an? )", text)
                )
                or (line.bulleted and any(sets_a_task(each.text) for each in section.lines) and draft.points)
            )
            and not states_a_fact(text)
        ):
            draft.add(line, MarkingPoint(text=text, criterion=True))
        else:
            return False
        return True

    def _read_prose(self, line: Line, text: str, section: Section) -> None:
        """A sentence outside any list: part of the model answer, or else a note."""
        draft, claim = self.draft, strip_lead_in(text)
        introduced = claim != text or _MODEL_ANSWER.search(section.heading)
        if is_criterion(text, draft.asked) and not self.levels and not re.search(r"(?i)\beach\b", text):
            draft.add(line, MarkingPoint(text=text, criterion=True, points=0))
        elif is_boilerplate(text) or (self.levels and section.heading and not introduced):
            draft.limits.append(text)
            draft.instruct(line, Statement("note", text, text), beside=False)
        elif self.has_list:
            if introduced or not draft.earning:
                self.model_answer.append((line, claim))
                draft.record(line, "example", claim, self.scale.maximum)
            else:
                draft.record(line, "unread", text)
        elif self._explains_a_key(claim):
            draft.record(line, "note", text)
        elif option := re.fullmatch(r"\(?([A-E])(?:[.):]| [-–—=])\s+(.+)", claim):
            # A multiple-choice key: its letter and its words are each the answer.
            draft.add(line, MarkingPoint(text=option[1], accepted=(option[2], claim)))
        elif not add_choice(draft, line, text):
            found = clauses(unquoted(claim), self.prompt)
            draft.latest = [draft.add(line, MarkingPoint(text=each)) for each in found]
            self.model_answer.append((line, unquoted(claim)))

    def _explains_a_key(self, sentence: str) -> bool:
        """Whether a sentence only comments on the term before it, where the question asks for no more."""
        earlier = [self.draft.points[at].text for at in self.draft.earning]
        follows_key = len(earlier) == 1 and is_term(earlier[0]) and len(earlier[0].split()) < _KEY_WORDS
        one_mark = len(self.scale.points) == 2
        return (
            follows_key and one_mark and len(sentence.split()) >= _KEY_WORDS and asks_for_a_name(self.prompt)
        )

    def _answers_from_instructions(self) -> None:
        draft = self.draft
        for line, statement in draft.take_accepted_as_answers():
            if draft.earning and (draft.count_asked or 1) < 2:
                draft.instruct(line, statement, beside=False)
            elif not add_choice(draft, line, statement.text):
                first, *others = listed_answers(statement.text, self.prompt) or [statement.text]
                if (draft.count_asked or 1) < 2:
                    draft.add(line, MarkingPoint(text=first, accepted=tuple(others)))
                else:
                    draft.latest = [draft.add(line, MarkingPoint(text=each)) for each in (first, *others)]
                    draft.listed = True


def _heads_a_list(heading: str) -> bool:
    counts = marks.CHOICE.search(heading) or marks.MAXIMUM.search(heading) or marks.EACH.search(heading)
    return bool(counts or re.search(r"(?i)\b(possible|acceptable|accepted|any of)\b|^accept", heading))


def _heads(bullet: Line, following: Line) -> bool:
    """Whether a bullet is the heading of the bullets under it."""
    if (
        following.indent <= bullet.indent
        or not (bullet.bulleted and following.bulleted)
        or opens_with(following.text)
    ):
        return False
    return not bullet.chosen and (bullet.text.endswith(":") or bool(marks.CHOICE.search(bullet.text)))
