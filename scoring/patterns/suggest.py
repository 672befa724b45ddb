"""Suggesting an item's scheme from its rubric and responses."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from scoring.items import MAX_RESPONSE_CHARACTERS, Item, Response
from scoring.patterns.alternatives import ClassSuggester, direction_classes
from scoring.patterns.apply import apply
from scoring.patterns.classes import heads_in
from scoring.patterns.corpus import Corpus
from scoring.patterns.deriving import idea_patterns
from scoring.patterns.edits import Edit
from scoring.patterns.essentials import choose_essentials
from scoring.patterns.matching import Matcher
from scoring.patterns.reading import Reader
from scoring.patterns.rereading import Rereader
from scoring.patterns.response_ideas import fitted_table, ideas_from_responses
from scoring.patterns.rubric import read_rubric
from scoring.patterns.sample import Sample
from scoring.patterns.scheme import Scheme, WordClass
from scoring.text.normal import Normaliser
from scoring.text.spelling import Speller
from scoring.text.tokens import tokenize


def suggest(item: Item, responses: Iterable[Response] = (), edits: Iterable[Edit] = ()) -> Scheme:
    """An item's scheme. The responses are its own, scored or not."""
    return Suggester(item, responses).scheme(edits)


class Suggester:
    """Suggests once, and then applies any edits quickly."""

    def __init__(self, item: Item, responses: Iterable[Response] = ()) -> None:
        responses = list(responses)
        self.item = item
        texts = [response.text[:MAX_RESPONSE_CHARACTERS] for response in responses]
        tokens = [tokenize(text) for text in texts]
        speller = Speller.from_tokens(map(tokenize, (item.rubric, item.prompt, item.stimulus)), tokens)
        normaliser = Normaliser(speller)
        corpus = Corpus(list(map(normaliser.normalise, texts, tokens)))
        self._rereader = Rereader(corpus, tokens, normaliser)
        self.sample = Sample(corpus, [response.score for response in responses], item.scale)
        scheme = replace(read_rubric(item), vocabulary=speller.vocabulary, terms=tuple(sorted(speller.terms)))
        given = {token.text for token in tokenize(item.prompt)}
        stated = scheme.ideas
        names_content = item.kind == "paraphrase" or any(not idea.misconception for idea in stated)
        drawn = [] if names_content else ideas_from_responses(self.sample, given)
        scheme = replace(scheme, ideas=(*drawn, *stated))
        self.make_class = ClassSuggester(item, scheme.ideas, self.sample)
        classes = self._classes(scheme)
        ideas = choose_essentials(stated, given, self.sample, Matcher(corpus, classes))
        drawn = [replace(idea, graph=replace(idea.graph, same_sentence=True)) for idea in drawn]
        scheme = replace(scheme, ideas=(*drawn, *ideas))
        scheme = replace(
            scheme,
            classes=(
                *(_trimmed(classes, scheme) if self.sample.top.any() else classes),
                *_direction_classes(scheme),
            ),
        )
        if drawn:
            scheme = replace(
                scheme, marking=fitted_table(Reader(scheme).read(corpus).points, self.sample, item.scale)
            )
        self.suggested = scheme
        """The scheme before any edit."""

    def scheme(self, edits: Iterable[Edit] = ()) -> Scheme:
        return apply(edits, self.suggested, self.make_class)

    def corpus(self, scheme: Scheme) -> Corpus:
        """The responses as a scheme reads them. Only those that a decision touches are normalised again."""
        return self._rereader.corpus(Reader(scheme))

    def _classes(self, scheme: Scheme) -> list[WordClass]:
        tags = dict(reversed(list(heads_in(scheme))))
        return [self.make_class(head, tags[head]) for head in dict(heads_in(scheme))]


def _trimmed(classes: list[WordClass], scheme: Scheme) -> Iterator[WordClass]:
    """An optional word's synonym that no top response uses is not worth a teacher's glance."""
    required = {word.head for idea in scheme.ideas for word in idea.graph.words if word.required}
    for each in classes:
        wanted = each.head in required
        yield (
            each if wanted else replace(each, alternatives=tuple(a for a in each.alternatives if a.top_uses))
        )


def _direction_classes(scheme: Scheme) -> Sequence[WordClass]:
    patterns = (pattern for idea in scheme.ideas for pattern in idea_patterns(idea))
    used = {step.head for pattern in patterns for chain in pattern.chains for step in chain}
    return [word_class for word_class in direction_classes() if word_class.head in used]
