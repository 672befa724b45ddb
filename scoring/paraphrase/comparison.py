"""A response set against its source: everything that is measured, before anything is judged."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.cells import quoted
from scoring.items import MAX_RESPONSE_CHARACTERS, Item
from scoring.meaning.alignment import Alignment, Content
from scoring.meaning.conflicts import Conflict, find_conflicts
from scoring.meaning.passage import Passage, PassageReader
from scoring.paraphrase.assessment import SCALE, Indices
from scoring.paraphrase.distances import med_syntax, med_words, overlap, strut
from scoring.paraphrase.entailer import entailment
from scoring.paraphrase.frozen import frozen_opening
from scoring.paraphrase.sections import sections
from scoring.paraphrase.tools import ParaphraseTools
from scoring.paraphrase.writing import writing_quality
from scoring.pretrained.inference import Inference
from scoring.screening.kinds import Flag
from scoring.screening.screen import learn_screen
from scoring.screening.screener import Screener
from scoring.text.tokens import Span

NOT_NEAR = 0.4
"""Below this nearness, a word has no counterpart in the other text."""

_PADDING = ("repeated", "gibberish", "overlong")
_MOSTLY = 0.85


class Comparison(Struct, frozen=True, kw_only=True):
    source: Passage
    response: Passage
    """Both in their own words. Those of `alignment` have a teacher's alternatives read as the head words."""
    alignment: Alignment
    conflicts: list[Conflict]
    inference: Inference | None
    indices: Indices
    flags: tuple[Flag, ...]
    set_aside: tuple[Span, ...]
    """Frozen expressions and padding."""


class Source:
    """A text to restate, read once for all its responses. Safe to share between threads."""

    def __init__(
        self,
        text: str,
        tools: ParaphraseTools,
        accepted: Mapping[str, str] | None = None,
        rejected: Collection[tuple[str, str]] = (),
    ) -> None:
        """`accepted` maps alternatives to head words; `rejected` holds pairs of a head and an alternative."""
        if len(text) > MAX_RESPONSE_CHARACTERS:
            raise InputError(
                f"The text to paraphrase {quoted(text)} is over {MAX_RESPONSE_CHARACTERS:,} characters long."
            )
        self.tools = tools
        self._rejected = rejected
        self._reader = PassageReader(text, accepted or {})
        # A source may itself open with "The author says that". Then a response may too.
        self._opens_frozen = frozen_opening(text) is not None
        self._written, meant = self._reader.read(text)
        if not self._written.words:
            raise InputError(f"There are no words to paraphrase in {quoted(text)}.")
        self._content = Content(meant, tools.space, tools.encoder)
        self._terms = frozenset(self._written.words)
        # As the rubric, the source vouches for its words, and a copy of it is left in to be measured.
        self._screener = Screener(learn_screen(Item(id="", scale=SCALE, rubric=text), [], accepted))

    def compare(self, text: str) -> Comparison:
        text = text[: MAX_RESPONSE_CHARACTERS + 1]
        frozen = None if self._opens_frozen else frozen_opening(text)
        if frozen:
            text = " " * frozen.end + text[frozen.end :]
        screened = self._screener.check(text)
        stripped = bool(screened.flags) and all(flag.kind in _PADDING for flag in screened.flags)
        kept, padding = (screened.kept, screened.padding) if stripped else (text, ())
        written, meant = self._reader.read(kept)
        alignment = Alignment(
            self._content, Content(meant, self.tools.space, self.tools.encoder), self._rejected
        )
        conflicts = find_conflicts(alignment)
        return Comparison(
            source=self._written,
            response=written,
            alignment=alignment,
            conflicts=conflicts,
            inference=self.tools.inference.infer(sections(alignment)) if self.tools.inference else None,
            indices=self._indices(written, alignment, conflicts, frozen is not None),
            flags=tuple(flag for flag in screened.flags if self._holds(flag, written)),
            set_aside=(frozen, *padding) if frozen else padding,
        )

    def _holds(self, flag: Flag, response: Passage) -> bool:
        """One sentence teaches the screener little of a topic, so its milder doubts need a second sign."""
        match flag.kind:
            case "off_topic":
                return False
            case "keyword_list":
                terms = {self._written.roots[at] for at in self._written.content}
                return sum(term in terms for term in response.roots) > _MOSTLY * len(response.words)
            case "shuffled":
                return flag.withholds or overlap(self._written.roots, response.roots) > _MOSTLY
        return True

    def _indices(
        self, response: Passage, alignment: Alignment, conflicts: list[Conflict], frozen: bool
    ) -> Indices:
        source = self._written
        forward, reverse = entailment(alignment, conflicts)
        med_l, med_s = med_words(source.words, response.words), med_syntax(source.tree, response.tree)
        return Indices(
            lsa=float(alignment.source.lsa @ alignment.response.lsa),
            entail_forward=forward,
            entail_reverse=reverse,
            entail_average=(forward + reverse) / 2,
            med_l=med_l,
            med_s=med_s,
            med_ls=(med_l + med_s) / 2,
            strut=strut(source.tree, response.tree),
            length_difference=abs(len(source.words) - len(response.words)),
            writing_quality=writing_quality(response, self._terms),
            elaboration=alignment.response.share(alignment.grounded < NOT_NEAR),
            frozen_expression=frozen,
        )
