"""The lines of a section as answers and instructions: bullets, marked points, or a model answer's prose."""

import re
from typing import Literal

from msgspec.structs import replace

from scoring.rubrics import marks
from scoring.rubrics.claims import clauses
from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.grammar import is_term
from scoring.rubrics.instructions import Kind, Statement, opens_with
from scoring.rubrics.lists import add_choice, add_listed, is_choice
from scoring.rubrics.outline import Line, Section
from scoring.rubrics.parsed import ChosenPart, MarkingPoint
from scoring.rubrics.splitting import split, unquoted
from scoring.rubrics.statements import statements
from scoring.rubrics.vocabulary import (
    asks_for_a_name,
    counts_in,
    is_boilerplate,
    is_criterion,
    sets_a_task,
    states_a_fact,
    strip_lead_in,
)

Role = Literal["answers", "correct", "incorrect", "misconceptions", "accepted", "rejected", "ignored", "note"]
_WORDS_OF_A_COMMENT = 4  # or more. A key has fewer.
_MODEL_ANSWER = re.compile(r"(?i)\b(answer|response|example|exemplar|solution)s?\b")
_ON_MARKING = re.compile(
    r"(?i)\b(?:(?:the|a|no|one|two|full|half|\d) (?:marks?|credit)|markers?|spelling|rubric)\b"
)
_JOINS_CLAUSES = re.compile(r"(?i)\b(?:because|but|whereas|while|then|and that)\b")
_PARTS_OF_ANSWER = re.compile(r"(?i)(?:[,;]|\band|:)\s+(?:and\s+)?(?:(?:first|second|third),\s+)?that\s+")


class AnswerReader:
    """Adds what lines say to a draft."""

    def __init__(
        self, draft: RubricDraft, sections: list[Section], *, has_examples: bool, has_list: bool
    ) -> None:
        """`has_list` is whether a list gives the ideas, so that prose beside it is an example or a note."""
        self.draft, self.sections = draft, sections
        self.scale, self.prompt = draft.item.scale, draft.item.prompt
        self.has_examples, self.has_list = has_examples, has_list
        self.has_levels = any(section.level is not None for section in sections)
        self.model_answer: list[str] = []

    def read(self, section: Section, lines: list[Line], role: Role) -> None:
        draft = self.draft
        plain_list = role != "answers" or (len(lines) > 1 and _heads_a_list(section.heading))
        parent: Line | None = None
        either: int | None = None
        # The marking points for which the next lines, after OR, are alternatives.
        replaced: list[int] = []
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
            elif following and not (nested or self.has_examples) and _heads_bullets(line, following):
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
                    kind, under = self._role_under(parent)
                self._read_line(line, found, under, kind, listed=plain_list, beside=nested or alternative)

    def _role_under(self, parent: Line) -> tuple[Role, Section]:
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
        if _repeats_the_question(text, self.prompt):
            draft.record(line, "note", text)
        elif is_criterion(text, draft.asked) and not self.has_levels and not re.search(r"(?i)\beach\b", text):
            draft.add(line, MarkingPoint(text=text, criterion=True, points=0))
        elif is_boilerplate(text) or (self.has_levels and section.heading and not introduced):
            draft.limits.append(text)
            draft.instruct(line, Statement("note", text, text), beside=False)
        elif draft.earning and not introduced and _ON_MARKING.search(text):
            draft.record(line, "unread", text)
        elif self.has_list:
            if introduced or not draft.earning:
                self.model_answer.append(claim)
                draft.record(line, "example", claim, self.scale.maximum)
            else:
                draft.record(line, "unread", text)
        elif self._explains_a_key(claim):
            draft.record(line, "note", text)
        elif option := re.fullmatch(r"\(?([A-E])(?:[):] |\. (?=[A-Z])| [-–—] (?=[A-Za-z]{3}))(.+)", claim):
            # A multiple-choice key: its letter and its words are each the answer.
            draft.add(line, MarkingPoint(text=option[1], accepted=(option[2], claim)))
        elif not add_choice(draft, line, text):
            found = clauses(unquoted(claim), self.prompt)
            if self.scale.maximum == 2 and re.fullmatch(r"[A-Za-z]{3}[a-z ]*, [a-z ]+", claim):
                terms = split(claim, ",")
                found = terms if all(map(is_term, terms)) else found
            if len(found) > 1 and len(self.scale.points) == 2 and _JOINS_CLAUSES.search(claim):
                draft.limits.append("all required")
            draft.latest = [draft.add(line, MarkingPoint(text=each)) for each in found]
            self.model_answer.append(unquoted(claim))

    def _explains_a_key(self, sentence: str) -> bool:
        """Whether a sentence only comments on the term before it, where the question asks for no more."""
        earlier = [self.draft.points[at].text for at in self.draft.earning]
        follows_key = (
            len(earlier) == 1 and is_term(earlier[0]) and len(earlier[0].split()) < _WORDS_OF_A_COMMENT
        )
        one_mark = len(self.scale.points) == 2
        return (
            follows_key
            and one_mark
            and len(sentence.split()) >= _WORDS_OF_A_COMMENT
            and asks_for_a_name(self.prompt)
        )


def _repeats_the_question(sentence: str, prompt: str) -> bool:
    """Whether it is the question, copied in before its answer."""
    words, asked = (
        re.findall(r"\w+", text.lower()) for text in (re.sub(r"^Q\w*[:.] ", "", sentence), prompt)
    )
    return words == asked and prompt.rstrip().endswith("?") and len(words) >= _WORDS_OF_A_COMMENT


def _heads_a_list(heading: str) -> bool:
    counts = marks.CHOICE.search(heading) or marks.MAXIMUM.search(heading) or marks.EACH.search(heading)
    return bool(counts or re.search(r"(?i)\b(possible|acceptable|accepted|any of)\b|^accept", heading))


def _heads_bullets(bullet: Line, following: Line) -> bool:
    """Whether a bullet is the heading of the bullets under it."""
    if (
        following.indent <= bullet.indent
        or not (bullet.bulleted and following.bulleted)
        or opens_with(following.text)
    ):
        return False
    return not bullet.chosen and (bullet.text.endswith(":") or bool(marks.CHOICE.search(bullet.text)))
