"""An item's workbench: it reads the responses once, and then answers for any list of edits."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from scoring.items import Item, Response
from scoring.patterns.edits import Edit
from scoring.patterns.scheme import Scheme
from scoring.patterns.suggest import Suggester
from scoring.patterns.typed import RegexError
from scoring.pretrained.encoder import Encoder
from scoring.workbench.student_words import StudentWords
from scoring.workbench.suggestions import Suggestions, WordUsage
from scoring.workbench.version import Responses, Version

_KEPT_VERSIONS = 6


class Workbench:
    """Threads may share one. `version` and `suggestions` take a tuple of edits, and remember the last few."""

    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        *,
        encoder: Encoder | None = None,
        trained: Scheme | None = None,
    ) -> None:
        """`trained` is a model's scheme, whose mined patterns are shown instead of mining afresh."""
        self.item = item
        self._suggester = Suggester(item, responses, mined=trained is None)
        if trained:
            self._suggester.suggested = _with_mined(self._suggester.suggested, trained)
        sample = self._suggester.sample
        self.responses = Responses(responses, sample.scores, item.scale)
        self.usage = WordUsage(sample, self.responses)
        self._words = StudentWords(sample, item.prompt, encoder)
        self.version = lru_cache(maxsize=_KEPT_VERSIONS)(self._version)
        self.lapsed = lru_cache(maxsize=2)(self._lapsed)
        self.suggestions = lru_cache(maxsize=2)(self._suggestions)
        self.suggested = self._version(())
        """Before any edit."""

    def scheme(self, edits: tuple[Edit, ...]) -> Scheme:
        return self._suggester.scheme(edits)

    def _lapsed(self, edits: tuple[Edit, ...]) -> dict[int, str]:
        """Why each edit that no longer applies does not, by its place among them."""
        return self._suggester.replay(edits).lapsed

    def warm(self, edits: tuple[Edit, ...]) -> None:
        """Do now what the first page would wait for."""
        _ = self.suggested.estimate
        # A typed regex may be too slow for newer responses. Its edit must still be there to undo.
        with suppress(RegexError):
            _ = self.suggestions(edits).queue

    def _version(self, edits: tuple[Edit, ...]) -> Version:
        scheme = self.scheme(edits)
        return Version(scheme, self._suggester.corpus(scheme), self.responses)

    def _suggestions(self, edits: tuple[Edit, ...]) -> Suggestions:
        return Suggestions(self.version(edits), self.usage, self._words)


def _with_mined(scheme: Scheme, trained: Scheme) -> Scheme:
    mined = [pattern for pattern in trained.patterns if pattern.kind == "mined" and not pattern.pinned]
    heads = {h for p in mined for chain in p.chains for step in chain for h in (step.head, *step.others)}
    heads -= {word_class.head for word_class in scheme.classes}
    # The decisions in the model's classes come from edits, which may have been undone since.
    classes = (
        replace(each, alternatives=tuple(a for a in each.alternatives if a.status == "suggested"))
        for each in trained.classes
        if each.head in heads
    )
    ideas = {idea.id for idea in scheme.ideas}
    patterns = (pattern if pattern.idea in ideas else replace(pattern, idea="") for pattern in mined)
    return replace(scheme, patterns=tuple(patterns), classes=(*scheme.classes, *classes))
