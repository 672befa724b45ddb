"""An item's workbench: it reads the responses once, and then answers for any list of edits."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from scoring.items import Item, Response
from scoring.patterns.edits import Edit
from scoring.patterns.preparing import prepare_edit
from scoring.patterns.scheme import Scheme
from scoring.patterns.suggest import Suggester, with_mined
from scoring.patterns.typed import RegexError
from scoring.pretrained.encoder import Encoder
from scoring.workbench.judging import JudgedResponse, SchemeJudge
from scoring.workbench.offers import Offers, offers_for
from scoring.workbench.student_words import StudentWords
from scoring.workbench.suggestions import Suggestions, WordUsage
from scoring.workbench.values import ValueJudge
from scoring.workbench.version import Responses, Version

_KEPT_VERSIONS, _KEPT_OFFERS = 6, 20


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
        self.item, self._encoder = item, encoder
        self._suggester = Suggester(item, responses, mined=trained is None)
        if trained:
            self._suggester.suggested = with_mined(self._suggester.suggested, trained)
        sample = self._suggester.sample
        self.responses = Responses(responses, sample.scores, item.scale)
        self._values = ValueJudge(item.prompt, [text.typed for text in sample.corpus.texts])
        self.usage = WordUsage(sample, self.responses)
        self._words = StudentWords(sample, item.prompt, encoder)
        self.version = lru_cache(maxsize=_KEPT_VERSIONS)(self._version)
        self.lapsed = lru_cache(maxsize=2)(self._lapsed)
        self.suggestions = lru_cache(maxsize=2)(self._suggestions)
        self.offers = lru_cache(maxsize=_KEPT_OFFERS)(self._offers)
        self._judge = lru_cache(maxsize=2)(self._new_judge)
        self.suggested = self._version(())
        """Before any edit."""

    def scheme(self, edits: tuple[Edit, ...]) -> Scheme:
        return self._suggester.scheme(edits)

    def judge(self, edits: tuple[Edit, ...], text: str) -> JudgedResponse:
        """The findings by the scheme alone. It asks the inference model, since no score has taught it."""
        return self._judge(edits).explain(text)

    def _new_judge(self, edits: tuple[Edit, ...]) -> SchemeJudge:
        return SchemeJudge(self.item, self.version(edits), self._encoder)

    def _offers(self, edits: tuple[Edit, ...], idea: str) -> Offers:
        """It asks the inference model, however many scores there are."""

        def scheme_after(action: tuple[Edit, ...]) -> Scheme:
            scheme, log = version.scheme, edits
            for edit in action:
                log = (*log, prepare_edit(edit, scheme, self.item.scale))
                scheme = self.scheme(log)
            return scheme

        version, judge = self.version(edits), self._judge(edits)
        return offers_for(version.ideas[idea], version, judge, self.suggestions(edits), scheme_after)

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
        return Version(self._values, scheme, self._suggester.corpus(scheme), self.responses)

    def _suggestions(self, edits: tuple[Edit, ...]) -> Suggestions:
        return Suggestions(self.version(edits), self.usage, self._words)
