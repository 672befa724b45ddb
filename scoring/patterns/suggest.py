"""Suggesting an item's scheme from its rubric and responses."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from scoring.items import MAX_RESPONSE_CHARACTERS, Item, Response
from scoring.patterns.alternatives import ClassSuggester, direction_classes
from scoring.patterns.apply import Draft, replay
from scoring.patterns.classes import heads_in
from scoring.patterns.corpus import Corpus
from scoring.patterns.deriving import idea_patterns
from scoring.patterns.edits import Edit, ReadLine, corrections_in
from scoring.patterns.essentials import choose_essentials
from scoring.patterns.matching import Matcher
from scoring.patterns.mining import mine
from scoring.patterns.reading import Reader
from scoring.patterns.rereading import Rereader
from scoring.patterns.response_ideas import fitted_table, ideas_from_responses
from scoring.patterns.rubric_ideas import rubric_scheme
from scoring.patterns.scheme import Idea, Scheme, Tag, WordClass
from scoring.patterns.scored_corpus import ScoredCorpus
from scoring.rubrics.parsed import Corrections
from scoring.rubrics.parser import parse_rubric
from scoring.text.normal import Normaliser
from scoring.text.spelling import Speller
from scoring.text.tokens import Token, tokenize


def suggest(
    item: Item, responses: Iterable[Response] = (), edits: Iterable[Edit] = (), *, mined: bool = False
) -> Scheme:
    """An item's scheme, from its own responses, scored or not. `mined` adds patterns mined from scores."""
    return Suggester(item, responses, mined=mined).scheme(edits)


def item_speller(item: Item, responses: Iterable[list[Token]]) -> Speller:
    return Speller.from_tokens(map(tokenize, (item.rubric, item.prompt, item.stimulus)), responses)


class Suggester:
    """Suggests once, and then applies any edits quickly."""

    def __init__(
        self,
        item: Item,
        responses: Iterable[Response] = (),
        *,
        mined: bool = False,
        tokens: Sequence[list[Token]] = (),
    ) -> None:
        """The responses' `tokens` spare the time and memory of tokenizing them again."""
        responses = list(responses)
        self.item = item
        texts = [response.text[:MAX_RESPONSE_CHARACTERS] for response in responses]
        tokens = tokens or [tokenize(text) for text in texts]
        speller = item_speller(item, tokens)
        normaliser = Normaliser(speller)
        corpus = Corpus(list(map(normaliser.normalise, texts, tokens)))
        self._rereader = Rereader(corpus, tokens, normaliser)
        self.sample = ScoredCorpus(corpus, [response.score for response in responses], item.scale)

        self._speller = speller
        self._corrected: dict[Corrections, tuple[Scheme, ClassSuggester]] = {}
        scheme, self.make_class = self._suggest(())
        self.suggested = mine(scheme, self.sample) if mined and item.kind == "short_answer" else scheme
        """The scheme before any edit."""

    def scheme(self, edits: Iterable[Edit] = ()) -> Scheme:
        return self.replay(edits).scheme()

    def replay(self, edits: Iterable[Edit]) -> Draft:
        edits = list(edits)
        stated = self.item.stimulus if self.item.kind == "paraphrase" else self.item.rubric
        if not (corrections := corrections_in(edits)):
            return replay(edits, self.suggested, self.make_class, stated, self.item.scale)
        if (corrected := self._corrected.get(corrections)) is None:
            corrected = self._suggest(corrections)
            # A preview, and the page behind it, each need one.
            self._corrected = {**dict(list(self._corrected.items())[-1:]), corrections: corrected}
        scheme, make_class = corrected
        parts, lines = dict(corrections), [line.text for line in parse_rubric(self.item, corrections).lines]
        # An idea that was edited must go all the same, once its line is said to be something else.
        stated = "\n".join(line for line in lines if parts.get(line, "idea") == "idea")
        draft = replay(edits, with_mined(scheme, self.suggested), make_class, stated, self.item.scale)
        for at, edit in enumerate(edits):
            if isinstance(edit, ReadLine) and edit.line not in lines:
                draft.lapsed[at] = "That line is no longer in the rubric."
        return draft

    def _suggest(self, corrections: Corrections) -> tuple[Scheme, ClassSuggester]:
        item, speller = self.item, self._speller
        stated = rubric_scheme(item, corrections)
        stated = replace(stated, vocabulary=speller.vocabulary, terms=tuple(sorted(speller.terms)))
        given = {token.text for token in tokenize(item.prompt)}
        names_content = any(not (idea.misconception or idea.criterion) for idea in stated.ideas)
        drawn = [] if names_content or item.kind == "paraphrase" else ideas_from_responses(self.sample, given)
        make_class = ClassSuggester(item, (*drawn, *stated.ideas), self.sample)
        return self._complete(stated, drawn, given, make_class), make_class

    def corpus(self, scheme: Scheme) -> Corpus:
        """The responses as a scheme reads them. Only those that a decision touches are normalised again."""
        return self._rereader.corpus(Reader(scheme))

    def _complete(
        self, stated: Scheme, drawn: list[Idea], given: set[str], make_class: ClassSuggester
    ) -> Scheme:
        """Add the word classes, choose the required words, and mark the ideas drawn from responses."""
        sample = self.sample
        tags: dict[str, Tag | None] = {}
        for head, tag in heads_in(Scheme(ideas=(*drawn, *stated.ideas))):
            tags.setdefault(head, tag)
        classes = [make_class(head, tag) for head, tag in tags.items()]
        matcher = Matcher(sample.corpus, (*classes, *direction_classes()))
        ideas = (*drawn, *choose_essentials(stated.ideas, given, sample, matcher))
        if sample.top.any():
            required = {word.head for idea in ideas for word in idea.words if word.required}
            classes = [each if each.head in required else _only_used(each) for each in classes]
        scheme = replace(stated, ideas=ideas, classes=(*classes, *_direction_classes(ideas)))
        if not drawn:
            return scheme
        points = Reader(scheme).read(sample.corpus).points
        return replace(scheme, marking=fitted_table(points, sample, self.item.scale))


def with_mined(scheme: Scheme, trained: Scheme) -> Scheme:
    """A scheme with the mined patterns of another, in place of mining afresh."""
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


def _only_used(word_class: WordClass) -> WordClass:
    """An optional word's synonym that no top response uses is not worth a teacher's glance."""
    return replace(word_class, alternatives=tuple(a for a in word_class.alternatives if a.top_uses))


def _direction_classes(ideas: Iterable[Idea]) -> list[WordClass]:
    patterns = (pattern for idea in ideas for pattern in idea_patterns(idea))
    used = {step.head for pattern in patterns for chain in pattern.chains for step in chain}
    return [word_class for word_class in direction_classes() if word_class.head in used]
