"""Which words of a passage tell of a cause, and which of its effect."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scoring.meaning.passage import Passage
from scoring.meaning.relations import Relation, content_of
from scoring.text.stopwords import NEGATORS

# By what follows the link. A sentence that opens with an adverb has its cause in the sentence before.
_LINK = re.compile(
    r"\b(?:(?P<cause>because|since|cause(?= (?:it(?! to)|its|they|there|he|she|we)\b)"
    r"|(?:due|thanks|owing) to|(?:caused|triggered|brought about) by"
    r"|result(?:s|ed|ing)? from|(?:as|is|are|was|were) (?:an?|the) (?:result|effect|consequence) of|after)"
    r"|(?P<adverb>so(?! that| much| many|(?: \S+){1,3} (?:can|could)\b)"
    r"|therefore|thus|hence|consequently|as a result"
    r"|(?:which|that|this) (?:is|was) why)"
    r"|(?P<effect>(?<!the )(?<!a )(?:cause[sd]?|causing|trigger(?:s|ed|ing)?)"
    r"|(?:is|was) (?:a|the) cause of"
    r"|(?:leads?|leading|led|(?:gives?|gave) rise) to|result(?:s|ed|ing)? in"
    r"|(?:brings?|brought) about|before)"
    r"|(?P<loose_cause>when|whenever|if|^as)"
    r"|(?P<loose_effect>(?:makes?|made|making)(?! (?:by|of|from|up|in|it to|sure)\b)))\b"
)
_JOINERS = ("and", "but", "while", "whereas")
_SAYS_THE_SAME = (["this"], ["that"], ["it"])


class _Link(NamedTuple):
    words: range
    follows: str


def causes(passage: Passage) -> Iterator[Relation]:
    """Each link's two sides reach as far as the next link."""
    for number, sentence in enumerate(passage.sentences):
        links = list(_links(passage, sentence))
        links = [link for link in links if not link.follows.startswith("loose")] or links
        edges = [
            range(sentence.start, sentence.start),
            *(link.words for link in links),
            range(sentence.stop, 0),
        ]
        for link, earlier, later in zip(links, edges, edges[2:], strict=False):
            before, after = range(earlier.stop, link.words.start), range(link.words.stop, later.start)
            if earlier:
                before = range(_last_joiner(passage, before, before.start), before.stop)
            if later:
                after = range(after.start, _last_joiner(passage, after, after.stop))
            opening = passage.words[sentence.start : link.words.start]
            if link.follows.endswith("cause") and not opening:
                comma = min(passage.pauses.intersection(after[1:]), default=after.stop)
                before, after = range(comma, after.stop), range(after.start, comma)
            elif number and (opening in _SAYS_THE_SAME or (link.follows == "adverb" and not opening)):
                before = passage.sentences[number - 1]
            if before and passage.words[before[-1]] in NEGATORS:
                continue  # "not because"
            cause, effect = (after, before) if link.follows.endswith("cause") else (before, after)
            yield Relation(
                kind="cause",
                first=content_of(passage, cause),
                second=content_of(passage, effect),
                links=tuple(link.words),
                axis="time" * (passage.words[link.words.start] in ("before", "after")),
                is_loose=link.follows == "loose_cause",
            )


def _last_joiner(passage: Passage, between: range, otherwise: int) -> int:
    """Where the words between two links part, as in "it floats when warm and sinks when cold"."""
    return max((at for at in between[1:] if passage.words[at] in _JOINERS), default=otherwise)


def _links(passage: Passage, sentence: range) -> Iterator[_Link]:
    text = " ".join(word.replace(" ", "_") for word in passage.words[sentence.start : sentence.stop])
    for match in _LINK.finditer(text):
        start = sentence.start + text.count(" ", 0, match.start())
        stop = start + match[0].count(" ") + 1
        is_degree = match[0] == "so" and start not in passage.pauses and stop < sentence.stop
        if not (is_degree and passage.tags[stop].startswith(("JJ", "RB"))):  # "so quickly"
            yield _Link(range(start, stop), str(match.lastgroup))
