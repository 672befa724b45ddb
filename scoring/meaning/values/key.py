"""The judge's second rung: what a response says of an idea that is a value, or that holds one."""

import re
from collections.abc import Hashable, Iterable

from msgspec.structs import replace

from scoring.meaning.findings import Finding, IdeaVerdict
from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.bounds import DirectedNumberKey
from scoring.meaning.values.ideas import answers_allowed, asked_of, for_accepted, labels_of, with_modifiers
from scoring.meaning.values.lists import Numbers
from scoring.meaning.values.mentions import Mention, Value, answer
from scoring.meaning.values.numbers import NumberKey
from scoring.meaning.values.plain import UNREADABLE, Plain, plain
from scoring.meaning.values.reading import read_alternatives, read_lead, read_value
from scoring.meaning.values.worded import Part, check_part, read_parts
from scoring.meaning.values.yes_no import YesOrNo
from scoring.patterns.scheme import Idea, Scheme
from scoring.text.normal import Repair

MAX_MENTIONS = 200
"""A response with more values than this goes to a person."""

# The chance that the idea is stated, where the comparison is sure and where it rests on a convention.
_STATED = {True: 0.99, False: 0.75}
_NOT_STATED = {True: 0.01, False: 0.25}
_UNKNOWN = 0.4
_MOST_WORDS = 40  # A longer response gives many values in passing, and none spoils a worded idea.
_ANY_EXAMPLE = r"\b(?:write|give|name|list|find|create) (?:down )?(?:an?|any|one|two|three|\d)\b|\bexample"
_GIVES_UP = re.compile(
    r"(?i)\b(?:idk|dunno|no (?:idea|clue)|not sure|do(?: not|n'?t) know|can'?t remember)\b"
)


class ValueKey:
    """An idea's values, read once. Build it with `value_key`."""

    def __init__(self, question: str, idea: Idea, scheme: Scheme) -> None:
        self._idea = idea = with_modifiers(idea)
        self._asked = asked = asked_of(question, idea)
        self._text = plain(idea.text).text
        own = read_alternatives(self._text, asked)
        accepted = [read_alternatives(plain(text).text, for_accepted(asked)) for text in idea.accepted]
        self.values = [*own, *(value for values in accepted for value in values)]
        """Each is the whole of an answer that earns the idea."""
        self.only_values = bool(own) and all(accepted) and all(value.missing for value in self.values)
        self.is_value = bool(own)
        self._lead = None if own else read_lead(self._text, asked)
        self.parts: list[Part] = [] if own else read_parts(self._lead[1] if self._lead else self._text, asked)
        self._worded_alternatives = [
            plain(text).text for text, values in zip(idea.accepted, accepted, strict=True) if not values
        ]
        self._rejected = [
            (text, value)
            for text in (plain(text).text for text in idea.rejected if self.values)
            if (value := read_value(text, Asked("", "unit required")))
        ]
        self._open = bool(asked.says(_ANY_EXAMPLE)) and (
            bool(scheme.unread) or any(i.criterion for i in scheme.ideas)
        )
        """Whether the key is one example of many right answers."""
        self._allowed = answers_allowed(question, idea, self.values[0].kind, scheme) if self.values else 1
        for number in self.numbers:
            number.others = labels_of(question, scheme) - {number.label}
        self._basis = question, idea, self._open, self._allowed, *(frozenset(n.others) for n in self.numbers)
        """All that its findings depend on."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ValueKey) and self._basis == other._basis

    def __hash__(self) -> int:
        return hash(self._basis)

    @property
    def numbers(self) -> list[NumberKey]:
        """Its numbers that can have a tolerance and a unit."""
        held = [*self.values, self.lead, *(part.number for part in self.parts)]
        held += [value.number for value in self.values if isinstance(value, DirectedNumberKey)]
        listed = [number for value in held if isinstance(value, Numbers) for number in value.numbers]
        return [value for value in held if isinstance(value, NumberKey)] + listed

    @property
    def lead(self) -> Value | None:
        """The value that opens a worded idea, as in "Yes, because ..."."""
        return self._lead[0] if self._lead else None

    def judge(self, typed: str) -> Finding | None:
        """The finding for a response, or None to leave it to the later rungs."""
        text = self._read(typed)
        if self.values:
            found = self._answer(text.text)
            bare = found and not content(text.text[: found[0].start] + " " + text.text[found[0].end :])
            if found and (
                found[0].fit == "right" or ((self.is_value or bare) and not self._is_worded(text.text))
            ):
                return self._finding(text, found)
            if self.only_values:
                return self._nothing_found(text)
        if self.is_value:
            return None
        return self._judge_worded(text)

    def met(self, typed: str) -> tuple[Repair, ...]:
        """Where a response meets a value of a worded idea, with the key's own way to write it."""
        text = self._read(typed)
        found = sorted(
            (text.span(mention.start, mention.end), part.written)
            for part in self.parts
            for mention in check_part(part, text.text)
            if mention.fit == "right"
        )
        kept: list[Repair] = []
        for span, written in found:
            if not kept or span.start >= kept[-1].span.end:
                kept.append(Repair(span, typed[span.start : span.end], written))
        return tuple(kept)

    def restate(self, typed: str) -> str:
        """The response with the values that it meets written as in the key."""
        for repair in reversed(self.met(typed)):
            typed = typed[: repair.span.start] + repair.repaired + typed[repair.span.end :]
        return typed

    def identity(self, typed: str) -> Hashable:
        """A key that is equal for responses that give equal values. None for one that gives no value."""
        text = self._read(typed).text
        if self.values:
            found = self._answer(text)
        elif len(text.split()) > _MOST_WORDS:
            found = self._lead_answer(text)
        else:
            # To name a substance in passing sets no response apart.
            parts = [
                m for part in self.parts for m in check_part(part, text) if part.number or m.fit != "right"
            ]
            found = self._lead_answer(text) + parts
        return frozenset((m.fit, typed if m.value is None else m.value, m.reason) for m in found) or None

    def _read(self, typed: str) -> Plain:
        """The response as plain text, without the question if the student has copied it out."""
        question = self._asked.question.strip()
        text = plain(typed)
        if len(question) < 12 or question not in text.text:
            return text
        return text.rewritten(re.compile(re.escape(question)), lambda _: " ")

    def _answer(self, text: str) -> list[Mention]:
        found = _merged(mention for value in self.values for mention in value.mentions(text))
        if len(found) > MAX_MENTIONS:
            return [Mention(0, len(text), "unreadable", None, "There are too many values to read.")]
        for written, value in self._rejected:
            # A rejected answer that equals the key, as 2/4 equals 1/2, is rejected only as it is written.
            literal = any(m.fit == "right" for key in self.values for m in key.mentions(written))
            spans = {
                (m.start, m.end)
                for m in value.mentions(text)
                if m.fit == "right"
                and (not literal or text[m.start : m.end].replace(" ", "") == written.replace(" ", ""))
            }
            refused = "The rubric does not accept this answer."
            found = [
                replace(m, fit="wrong", reason=refused)
                if (m.start, m.end) in spans and m.fit == "right"
                else m
                for m in found
            ]
        return answer(text, found, self._asked, self._allowed)

    def _is_worded(self, text: str) -> bool:
        """Whether it may be giving an accepted answer that is no value."""
        words = set(content(text))
        return any(
            words.intersection(content(other))
            for other in (*self._worded_alternatives, *(() if self.is_value else [self._text]))
        )

    def _judge_worded(self, text: Plain) -> Finding | None:
        if self._lead and (found := self._lead_answer(text.text)):
            if found[0].fit == "wrong" and found[0].sure:
                return self._finding(text, found)
            rest = text.text[: found[0].start] + " " + text.text[found[0].end :]
            bare = not self._asked.new_words(rest) and not self._asked.wants_reasons
            if found[0].fit == "right" and bare and not re.match("because|since|as ", self._lead[1]):
                return self._finding(text, found)
        if len(text.text.split()) > _MOST_WORDS:
            return None
        checked = [check_part(part, text.text) for part in self.parts]
        wrong = [mention for found in checked for mention in found if mention.fit != "right"]
        if wrong and not self._worded_alternatives:
            return self._finding(text, wrong)
        if (
            checked
            and all(checked)
            and not wrong
            and _gist(plain(self.restate(text.typed)).text) == _gist(self._text)
        ):
            return self._finding(text, [mention for found in checked for mention in found])
        return None

    def _lead_answer(self, text: str) -> list[Mention]:
        """Only a response that opens with such a value is taken to give one."""
        if not self.lead:
            return []
        found = self.lead.said(text) if isinstance(self.lead, YesOrNo) else self.lead.mentions(text)
        opening = [
            m
            for m in found[:MAX_MENTIONS]
            if not re.search(r"[.;]|\bbecause\b", text[found[0].end : m.start])
        ]
        if not opening or self._asked.new_words(text[: opening[0].start]):
            return []
        if not isinstance(self.lead, YesOrNo) and not re.match(
            r"\s*(?:$|[,.;:(-]|because|since|as\b|or\b)", text[opening[0].end :]
        ):
            return []
        guessed = len(opening) > 1 and re.fullmatch(
            r"\W*(?:or|and)\W*|/", text[opening[0].end : opening[1].start]
        )
        return answer(text, opening[: 2 if guessed else 1], self._asked)

    def _finding(self, text: Plain, found: list[Mention]) -> Finding:
        first = replace(found[0], sure=False) if self._open and found[0].fit != "right" else found[0]
        verdict: IdeaVerdict = "stated" if first.fit == "right" else "absent"
        if first.fit == "wrong" and not self._idea.misconception:
            verdict = "contradicted"
        chances = _STATED if first.fit == "right" else _NOT_STATED
        return Finding(
            idea=self._idea.id,
            verdict=verdict,
            probability=_UNKNOWN if first.fit == "unreadable" else chances[first.sure],
            decided_by="value",
            spans=tuple(sorted({text.span(m.start, m.end) for m in found if m.end > m.start})),
            reason="" if self._idea.misconception else first.reason,
            needs_person=first.fit == "unreadable" or (first.fit == "wrong" and not first.sure),
        )

    def _nothing_found(self, text: Plain) -> Finding:
        """Words may give a value in a way that no reader knows, so a person sees them."""
        said = UNREADABLE in text.text or bool(
            self._asked.new_words(text.text) and not _GIVES_UP.search(text.text)
        )
        doubtful = said and self._allowed == 1 and not self._idea.misconception
        return Finding(
            idea=self._idea.id,
            verdict="absent",
            probability=_NOT_STATED[not doubtful],
            decided_by="value",
            reason="" if self._idea.misconception else self.values[0].missing,
            needs_person=doubtful,
        )


def _merged(mentions: Iterable[Mention]) -> list[Mention]:
    """In order. Where several keys read the same words, the best fit stands."""
    ranks = {"right": 0, "near": 1, "wrong": 2, "unreadable": 3}
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda m: (m.start, ranks[m.fit])):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
        elif ranks[mention.fit] < ranks[kept[-1].fit] and mention.end >= kept[-1].end:
            kept[-1] = mention
    return kept


def _gist(text: str) -> list[str]:
    """The words in order, but for a short name: the First World War is World War I."""
    words = [word for word in re.findall(r"\w+", text.lower()) if word not in ("the", "a", "an")]
    return sorted(words) if len(words) <= 3 and len(content(text)) >= len(words) - 1 else words
