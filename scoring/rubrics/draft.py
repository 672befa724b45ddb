"""A rubric while it is being read: the marking points so far, and what each line was taken for."""

import re
from collections import defaultdict
from dataclasses import dataclass

from msgspec.structs import replace

from scoring.items import Item
from scoring.rubrics.alternatives import alternatives, listed_answers, wordings
from scoring.rubrics.claims import halves, reverse_argument
from scoring.rubrics.conditions import read_condition
from scoring.rubrics.instructions import DEPENDS, Statement
from scoring.rubrics.outline import Line
from scoring.rubrics.parsed import MarkingPoint, Part, Piece, ScoreCap
from scoring.rubrics.splitting import sentences, split, unquoted, without_stop
from scoring.rubrics.vocabulary import content_stems, count_asked, overlap, strip_lead_in

_IN_PLACE_OF = re.compile(r"(?i)\s+(?:for|in place of|instead of|as an alternative to|as)\s+")
_ORDINALS = ("first", "second", "third", "fourth")
_PLACE = re.compile(
    rf"(?i)(?:the )?(?:({'|'.join(_ORDINALS)})|([1-9])\w\w) (?:marking )?(?:mark|point)|MP ?([1-9])"
)
_REVERSIBLE = re.compile(r"(?i)\b(?:ora|o\.r\.a|reverse|converse|vice versa)\b")


@dataclass
class _Instruction:
    statement: Statement
    line: Line
    follows: list[int]
    """The marking points that the answer before it gave."""
    beside: bool


class RubricDraft:
    """The parser's state. Answers are added as they are read, and instructions apply once all are known."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.asked = frozenset(content_stems(item.prompt))
        self.count_asked = count_asked(item.prompt)
        self.points: list[MarkingPoint] = []
        self.examples: dict[str, float] = {}
        self.score_caps: list[ScoreCap] = []
        self.pieces: dict[Line, list[Piece]] = defaultdict(list)
        self.latest: list[int] = []
        """The marking points that the last answer gave."""
        self.limits: list[str] = []
        """Phrases, outside headings, that say how many answers count."""
        self.listed = False
        """Whether the answers are a list, which may offer more than the top score needs."""
        self._instructions: list[_Instruction] = []

    @property
    def asks_for_several(self) -> bool:
        return (self.count_asked or 1) > 1

    @property
    def earning(self) -> list[int]:
        """The marking points that name content and earn points."""
        return [at for at, p in enumerate(self.points) if p.points and not (p.misconception or p.criterion)]

    def record(self, line: Line, part: Part, text: str = "", number: float | None = None) -> None:
        self.pieces[line].append(Piece(part, text, number))

    def add(self, line: Line, point: MarkingPoint) -> int:
        """Add a marking point whose text is still as the rubric wrote it."""
        written = strip_lead_in(point.text.strip(" ;"))
        if point.criterion:
            self.record(line, "criterion", point.text)
        else:
            # What follows a listed answer's first sentence explains it.
            claim, *explanation = sentences(written) or [written]
            options = alternatives(unquoted(claim), self.item.prompt)
            text, *others = (each for one in (*options, *point.accepted) for each in wordings(one))
            # Where any one will do, each is a whole answer, and all its sentences count.
            plain = text == claim and (not explanation or bool(re.search(r"(?i)\bany one\b", point.group)))
            point = replace(point, text=written if plain else text, written=options[0], accepted=())
            self.record(line, "misconception" if point.misconception else "idea", point.text, point.points)
            point = _extended(point, "accepted", others)
            self.pieces[line] += [Piece("accepted", each) for each in point.accepted]
        self.points.append(point)
        self.latest = [len(self.points) - 1]
        return self.latest[0]

    def split_in_two(self) -> None:
        """Where one unmarked claim is all that two marks are given for, each of its clauses earns one."""
        if len(self.item.scale.points) != 3 or len(self.points) != 1 or self.listed or not self.earning:
            return
        whole = self.points[0]
        if not whole.accepted and len(parts := halves(whole.text)) > 1:
            line = next(line for line, pieces in self.pieces.items() if any(p.part == "idea" for p in pieces))
            self.points = []
            self.pieces[line] = [piece for piece in self.pieces[line] if piece.part != "idea"]
            self.latest = [self.add(line, MarkingPoint(text=part)) for part in parts]

    def extend(self, at: int, kind: str, texts: list[str]) -> None:
        self.points[at] = _extended(self.points[at], kind, texts)

    def add_example(self, line: Line, text: str, score: float) -> None:
        self.examples.setdefault(unquoted(text), score)
        self.record(line, "example", unquoted(text), score)

    def instruct(self, line: Line, statement: Statement, *, beside: bool) -> None:
        """Keep an instruction until all the answers are known. `beside` ties it to the last of them."""
        self._instructions.append(_Instruction(statement, line, self.latest, beside or statement.attached))

    def take_accepted_as_answers(self) -> list[tuple[Line, Statement]]:
        """For a rubric that has nothing but "Accept ...", remove those instructions and give them back."""
        taken = [each for each in self._instructions if each.statement.kind == "accepted"]
        self._instructions = [each for each in self._instructions if each not in taken]
        return [(each.line, each.statement) for each in taken]

    def follow_instructions(self, *, one_will_do: bool, choice: bool) -> None:
        """`choice` is whether the answers are a list to choose from."""
        for instruction in self._instructions:
            statement, line = instruction.statement, instruction.line
            own = self._points_by_position(instruction)
            if statement.kind == "unread":
                self._apply_condition(statement.written, line)
            elif statement.kind == "accepted" and not self.earning:
                self.record(line, "unread", statement.written)
            elif statement.kind == "note":
                self.record(line, "note", statement.written)
                for at in own or self.earning:
                    self._note(at, statement.text, line)
            elif statement.kind == "accepted":
                self._accept(instruction, own, choice)
            else:
                self._refuse(instruction, own, one_will_do)

    def _apply_condition(self, written: str, line: Line) -> None:
        condition = read_condition(written)
        if condition is None:
            self.record(line, "unread", written)
            return
        effect, points, terms = condition
        cap = ScoreCap(written=written, score=self.item.scale.nearest(points))
        holders = [
            self.points[at].text for at in self.earning if overlap(terms[0], self.points[at].text) == 1
        ]
        if effect == "deduct":
            wrong = MarkingPoint(text=terms[0], accepted=tuple(terms[1:]), points=points, misconception=True)
            self.add(line, wrong)
        elif effect == "cap" or len(holders) == len(terms) == 1:
            cap = replace(cap, terms=tuple(terms)) if effect == "cap" else replace(cap, missing=holders[0])
            self.score_caps.append(cap)
            self.record(line, "cap", written, cap.score)
        else:
            self.record(line, "unread", written)

    def _points_by_position(self, instruction: _Instruction) -> list[int]:
        """The marking point that an instruction belongs to by its place, in a list of one or none."""
        if (place := _PLACE.match(instruction.statement.written)) and _nth(place) < len(self.earning):
            return [self.earning[_nth(place)]]
        follows = [at for at in instruction.follows if at in self.earning]
        between = follows and follows[-1] < self.earning[-1] and instruction.statement.kind != "note"
        if len(follows) == 1 and (instruction.beside or between):
            return follows
        return self.earning if len(self.earning) == 1 else []

    def _nearest(self, text: str) -> list[int]:
        """The marking point that shares most words with a text, if one does."""
        shares = {
            at: overlap(text, " ".join((self.points[at].text, *self.points[at].accepted)))
            for at in self.earning
        }
        best = max(shares.values(), default=0)
        return [at for at, share in shares.items() if share == best > 0]

    def _note(self, at: int, note: str, line: Line) -> None:
        self.extend(at, "notes", [note])
        if DEPENDS.match(note) and at:
            self.points[at] = replace(self.points[at], requires=self.points[at - 1].text)
        if _REVERSIBLE.search(note) and (reverse := reverse_argument(self.points[at].text)):
            self.extend(at, "accepted", [reverse])
            self.record(line, "accepted", reverse)

    def _accept(self, instruction: _Instruction, own: list[int], choice: bool) -> None:
        named, line = instruction.statement.text, instruction.line
        replaced = ""
        if len(parts := split(named, _IN_PLACE_OF)) == 2:
            target = unquoted(parts[1])
            if (place := _PLACE.fullmatch(target)) and (nth := _nth(place)) < len(self.earning):
                named, own = parts[0], [self.earning[nth]]
            elif holders := [
                at for at in (*own, *self.earning) if overlap(target, self.points[at].text) == 1
            ]:
                named, replaced, own = parts[0], target, holders[:1]
            elif re.fullmatch(r"(?i)(the|a|1|one|full|both) (marks?|points?|credit)|correct", parts[1]):
                named = parts[0]
        for answer in listed_answers(named, self.item.prompt):
            nearest = own or self._nearest(answer)[-1:]
            if not nearest and choice:
                last = self.points[self.earning[-1]]
                self.add(line, MarkingPoint(text=answer, points=last.points, group=last.group))
                continue
            at = (nearest or [at for at in instruction.follows if at in self.earning] or self.earning)[-1]
            texts = wordings(strip_lead_in(answer))
            if replaced:
                whole = without_stop(self.points[at].text)
                before, found, after = whole.lower().partition(replaced.lower())
                texts = texts[: len(answer.split()) > 1] + (
                    [whole[: len(before)] + each + whole[len(whole) - len(after) :] for each in texts]
                    if found
                    else texts
                )
            self.extend(at, "accepted", texts)
            self.record(line, "accepted", texts[0])

    def _refuse(self, instruction: _Instruction, own: list[int], one_will_do: bool) -> None:
        kind = instruction.statement.kind
        for answer in listed_answers(instruction.statement.text, self.item.prompt):
            texts = wordings(strip_lead_in(answer))
            spoiled = (own or (self.earning if one_will_do else self._nearest(answer))) * (kind == "rejected")
            # A wrong answer that belongs to no one idea earns nothing, and costs none of the others.
            for at in spoiled or own or self.earning:
                self.extend(at, "rejected" if spoiled else "ignored", texts)
            self.record(instruction.line, "rejected" if kind == "rejected" else "ignored", texts[0])


def _nth(place: re.Match[str]) -> int:
    return _ORDINALS.index(place[1].lower()) if place[1] else int(place[2] or place[3]) - 1


def _extended(point: MarkingPoint, kind: str, texts: list[str]) -> MarkingPoint:
    known = (*getattr(point, kind), *texts)
    return replace(
        point, **{kind: tuple(dict.fromkeys(t for t in known if t and t != without_stop(point.text)))}
    )
