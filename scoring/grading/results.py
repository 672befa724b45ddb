"""What a teacher is shown while she grades, and afterwards. Responses are named by their ids."""

from msgspec import Struct

from scoring.patterns.scheme import Idea
from scoring.training.results import Explanation


class Wording(Struct, frozen=True):
    """Responses that are written the same. The explanation is of the first."""

    responses: tuple[str, ...]
    explanation: Explanation

    @property
    def is_unsure(self) -> bool:
        return bool(self.doubt) or self._has_unsure_finding

    @property
    def doubt(self) -> str:
        """Why the suggested score is unsure, where no finding or flag shows it."""
        machine = self.explanation.machine
        is_shown = machine.flags or self._has_unsure_finding
        return machine.doubt if self.explanation.ideas and not is_shown else ""

    @property
    def _has_unsure_finding(self) -> bool:
        return any(each.finding.is_unsure for each in self.explanation.ideas)


class ResponseGroup(Struct, frozen=True, kw_only=True):
    """Like responses with one suggested score."""

    wordings: tuple[Wording, ...]
    score: float
    precedent: str | None
    """The graded response most like the first, if any is like it."""


class Clash(Struct, frozen=True):
    """Two responses that say the same and have different scores."""

    higher: str
    lower: str


class Doubt(Struct, frozen=True):
    """A question for the teacher: whether these responses, which are written the same, state an idea."""

    responses: tuple[str, ...]
    idea: Idea


class IdeaCount(Struct, frozen=True):
    """How many responses have each finding. The doubtful are among the other three."""

    label: str
    misconception: bool
    stated: int
    contradicted: int
    absent: int
    doubtful: int


class Summary(Struct, frozen=True, kw_only=True):
    """What a class made of a question. An ungraded response counts with its suggested score."""

    answered: int
    ideas: tuple[IdeaCount, ...]
    """Among those who answered, in the rubric's order."""
    wrong_answers: tuple[tuple[str, ...], ...]
    """Sets of like responses with less than half marks, the largest first, each led by a typical one."""
    blanks: tuple[str, ...]
    clashes: tuple[Clash, ...]
