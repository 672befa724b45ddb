"""The features of the judge's regressions, added step by step so that the costly steps can be skipped.

Models store their weights under these names. Beside the measures of `similarity` and the faults of `checks`:

| Column | Is |
|---|---|
| length, idea length | The log of the response's or the idea's words over a usual number |
| alternatives | The log of how many near-duplicate ideas would earn the same credit |
| nearer a rejected answer | By how much the cosine with a rejected answer passes that with any accepted one |
| nearer another idea | By how much the idea's nearest clause has a greater recall of another idea |
| unnamed term | 1 if the idea is one noun phrase, and the response lacks its last word or any new one |
| precision | BERTScore precision of that clause and the next |
| nearness to the question | The cosine similarity of the response and the question |
| own mark | 1 if the marking table gives partial credit, so that each idea earns points of its own |
| entails, contradicts | The inference model's scaled log odds |
| recall by idea length, own mark entailed | Interactions: the products of two columns |
"""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache

import numpy as np

from scoring.arrays import Booleans, Floats, sigmoid
from scoring.meaning import checks, entailment
from scoring.meaning.checks import Checks, FoundFault
from scoring.meaning.findings import Place
from scoring.meaning.similarity import BY_ENCODER, BY_WORDS, Similarities, read_question, wording_texts
from scoring.patterns.reading import Readings
from scoring.patterns.scheme import Scheme
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.inference import InferenceModel
from scoring.pretrained.vectors import Encoding

# Lengths enter as the log of their ratio to a usual one. Beyond the longest, more words are no help.
_USUAL_WORDS, _LONGEST_WORDS = 10, 27
_USUAL_RECALL, _USUAL_MARGIN = 0.6, 0.2  # these centre a recall, and scale a difference of cosines
_LOG_ODDS_SCALE = 4  # brings them to the size of the other features, which share their penalty
_LOOKALIKE_RATIO = 0.75
_NOT_ASKED = (-6.0, -4.0)  # the log odds of entailment and contradiction between unrelated texts


class EvidenceTable:
    """`columns` holds named arrays of responses by ideas."""

    def __init__(
        self,
        question: str,
        readings: Readings,
        similarities: Similarities,
        restate: Callable[[int, str], str],
    ) -> None:
        self._restate = restate
        self._question, self._readings, self._similarities = question, readings, similarities
        self._ideas = ideas = readings.scheme.ideas
        ones = np.ones(readings.found.shape)
        words = np.array([len(text.words) for text in readings.corpus.texts])[:, None] * ones
        names = (BY_WORDS + BY_ENCODER)[: similarities.measures.shape[2]]
        self.word_counts = words
        self.columns: dict[str, Floats] = {
            "intercept": ones,
            **{name: similarities[name] for name in names},
            **{fault: np.zeros_like(ones) for fault in checks.FAULTS},
            "length": np.log(np.minimum(words + 1, _LONGEST_WORDS) / _USUAL_WORDS),
            "idea length": np.log([max(len(idea.text.split()), 1) / _USUAL_WORDS for idea in ideas]) * ones,
            "alternatives": np.log(_near_duplicates(readings.scheme)) * ones,
            "nearer a rejected answer": 0 * ones,
            # Where each idea earns a mark of its own, being on the topic is not enough for it.
            "own mark": ones * (len(readings.scheme.marking) > 2),
        }
        self.faults: dict[Place, FoundFault] = {}
        self.nearest = None
        """The clause that comes nearest each idea, if there is an encoder."""
        self._wordings = np.full(ones.shape, "", object)
        self._wordings[:] = [idea.text for idea in ideas]
        if (clauses := similarities.clauses) and similarities.to_prompt is not None:
            self.nearest = clauses.best(clauses.recall + clauses.weakest)
            following = np.minimum(self.nearest + 1, clauses.starts[1:, None] - 1)
            both, columns = np.stack([self.nearest, following]), np.arange(len(ideas))
            weights = clauses.weights[both] + 1e-9
            shortfall = clauses.recall.max(axis=1, keepdims=True) - clauses.recall
            self.columns |= {
                "nearer another idea": shortfall[self.nearest, columns],
                "precision": np.average(clauses.precision[both, columns], axis=0, weights=weights),
                "nearness to the question": similarities.to_prompt[:, None] * ones,
                "recall by idea length": (similarities["all words"] - _USUAL_RECALL)
                * self.columns["idea length"],
            }

    def add_listed_answers(self, encoder: Encoder, encodings: Sequence[Encoding]) -> None:
        """Choose each idea's wording that is nearest each response, and set it against the rejected ones."""
        reader, responses = self._readings.reader, np.array([each.vector for each in encodings], float)
        for at, idea in enumerate(self._ideas):
            texts = wording_texts(idea)
            if len(texts) > 1 or idea.rejected:
                as_read = [reader.normalise(text).as_read() for text in (*texts, *idea.rejected)]
                cosines = responses @ _vectors(encoder, tuple(as_read)).T
                right, wrong = cosines[:, : len(texts)], cosines[:, len(texts) :]
                self._wordings[:, at] = np.array(texts, object)[right.argmax(axis=1)]
                margin = wrong.max(axis=1, initial=-1) - right.max(axis=1)
                self.columns["nearer a rejected answer"][:, at] = margin.clip(0) / _USUAL_MARGIN

    def add_faults(self, checker: Checks, wanted: Booleans) -> None:
        """Each fault sets its column, and the first of a pair is kept to give as the reason."""
        for row, at in np.argwhere(wanted & (self.word_counts <= checks.MAX_WORDS)).tolist():
            found = checker.faults(self._ideas[at], self._wordings[row, at], self._readings.corpus.texts[row])
            for each in reversed(found):
                self.columns[each.fault][row, at] = 1
                self.faults[row, at] = each

    def has_any(self, faults: Sequence[checks.Fault]) -> Booleans:
        found: Booleans = np.any([self.columns[fault] > 0 for fault in faults], axis=0)
        return found

    def withdraw(self, fault: checks.Fault, pairs: Booleans) -> None:
        for row, at in np.argwhere(pairs & (self.columns[fault] > 0)).tolist():
            self.columns[fault][row, at] = 0
            if self.faults[row, at].fault == fault:
                del self.faults[row, at]

    def has_lookalike(self, wanted: Booleans) -> Booleans:
        """Whether a word is spelt much like one of the idea's, as "nitrite" is like "nitrate"."""
        found = np.zeros_like(wanted)
        for row, at in np.argwhere(wanted).tolist():
            own = {word.head for word in self._ideas[at].words if not word.function}
            others = set(self._readings.corpus.texts[row].words) - own
            found[row, at] = any(get_close_matches(word, others, 1, _LOOKALIKE_RATIO) for word in own)
        return found

    def add_entailment(self, model: InferenceModel, wanted: Booleans, *, remember: bool) -> Floats:
        """Ask the inference model. Returns its chances of a contradiction."""
        clauses, reader = self._similarities.clauses, self._readings.reader
        assert clauses is not None
        assert self.nearest is not None
        as_read = cache(lambda wording: reader.normalise(wording).as_read())
        places, pairs = [], []
        for row, at in np.argwhere(wanted).tolist():
            text = self._readings.corpus.texts[row].as_read()
            passage = self._restate(at, entailment.passage(text, clauses, row, self.nearest[row, at]))
            for wording in dict.fromkeys((self._ideas[at].text, self._wordings[row, at])):
                places.append((row, at))
                pairs.append((passage, as_read(wording)))
        log_odds = np.broadcast_to(_NOT_ASKED, (*wanted.shape, 2)).copy()
        answers = entailment.ask(model, self._question, pairs, remember=remember)
        # Of the idea's own text and its nearest wording, the one that fares better is written last.
        for index in np.argsort(answers[:, 0] - answers[:, 1], kind="stable"):
            log_odds[places[index]] = answers[index]
        for at, name in enumerate(("entails", "contradicts")):
            self.columns[name] = log_odds[:, :, at] / _LOG_ODDS_SCALE
        self.columns["unnamed term"] = _is_unnamed_term(self._question, self._readings, self._similarities)
        self.columns["own mark entailed"] = self.columns["own mark"] * self.columns["entails"]
        return sigmoid(log_odds[:, :, 1])


def _is_unnamed_term(question: str, readings: Readings, similarities: Similarities) -> Floats:
    terms = [[vertex.tag for vertex in idea.graph.vertices] == ["noun"] for idea in readings.scheme.ideas]
    asked = read_question(readings.reader, question)
    # The "s" of "leaf(s)" is no word.
    heads = (
        [step for steps in wordings for step in [s for s in steps if len(s.head) > 1][-1:] or steps]
        for wordings in readings.reader.wordings.values()
    )
    has_head = np.column_stack([(readings.columns(h) | asked.columns(h)).any(axis=1) for h in heads])
    unnamed: Floats = np.where(has_head & (similarities["new words"] > 0), 0.0, terms)
    return unnamed


def _near_duplicates(scheme: Scheme) -> Floats:
    """For each idea, about how many ideas that share its words would do as well, itself included.

    Among many wordings of one answer, some will be near any response.
    """
    offered = sum(idea.points for idea in scheme.ideas if not idea.misconception)
    if offered <= max((band.points for band in scheme.marking), default=0):
        return np.ones(len(scheme.ideas))
    heads = [{word.head for word in idea.words if not word.function} for idea in scheme.ideas]
    dice = [[2 * len(one & other) / max(len(one) + len(other), 1) for other in heads] for one in heads]
    counts: Floats = np.maximum(np.sum(dice, axis=1), 1)
    return counts


@lru_cache(maxsize=256)
def _vectors(encoder: Encoder, texts: tuple[str, ...]) -> Floats:
    return encoder.vectors(texts).astype(float)
