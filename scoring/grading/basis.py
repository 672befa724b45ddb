"""What a teacher's score rests on. It is stored with the score, so it imports no numerics."""

from msgspec import Struct

from scoring.meaning.findings import IdeaVerdict
from scoring.text.tokens import Span


class JudgedIdea(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A key idea, with its finding as the teacher saw it."""

    idea: str
    label: str
    verdict: IdeaVerdict
    misconception: bool = False
    comment: str = ""
    """The idea's feedback."""
    spans: tuple[Span, ...] = ()
    reason: str = ""

    @property
    def found(self) -> bool:
        return self.verdict == "stated"


class Deducted(Struct, frozen=True):
    """A deduction, at the price that it had."""

    id: int
    comment: str
    points: float


class Basis(Struct, frozen=True, kw_only=True):
    """The findings and deductions behind a score, which is `before` less the deductions, within the scale."""

    before: float
    by_ideas: bool = False
    """Whether `before` is the marking table's score for the ideas, and so follows their points."""
    ideas: tuple[JudgedIdea, ...] = ()
    deductions: tuple[Deducted, ...] = ()

    @property
    def stated(self) -> set[str]:
        return {each.idea for each in self.ideas if each.found}
