"""What a question and the markers' notes ask of a value."""

import re
from functools import cached_property, lru_cache

from scoring.meaning.values.plain import plain
from scoring.patterns.scheme import ValueSetting
from scoring.text.lexicon import lemmas
from scoring.text.stopwords import STOP_WORDS
from scoring.text.variants import spelling_key

_FILLERS = frozenset(
    "answer ans correct final result value total about approximately "
    "approx roughly around nearly exactly equal "
    "equals think believe sure i'm it's that's s only all altogether get got give gives option choice letter "
    "one unit units".split()
)
_EXPLAIN = (
    r"\b(?:explain|explanation|why|justify|describe|reasons?|reasoning"
    r"|evidence|compare|discuss)\b|how (?:do )?you know"
)


class Asked:
    def __init__(self, question: str, notes: str = "", setting: ValueSetting | None = None) -> None:
        self.question = plain(question).text
        self.notes = plain(notes).text
        self.setting = setting or ValueSetting()

    def says(self, pattern: str) -> re.Match[str] | None:
        """Where the notes, or else the question, match a regex, whatever the case."""
        return re.search(pattern, self.notes, re.I) or re.search(pattern, self.question, re.I)

    @cached_property
    def wants_reasons(self) -> bool:
        return bool(re.search(_EXPLAIN, self.question, re.IGNORECASE))

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset(content(self.question))

    def new_words(self, text: str) -> list[str]:
        """The content of a text that the question does not already hold."""
        return [word for word in content(text) if word not in self.roots]

    def shows(self, written: str) -> bool:
        """Whether the question holds this very text."""
        pattern = r"\s*".join(map(re.escape, "".join(written.split())))
        return len(written) < 200 and bool(re.search(rf"(?<![\w.^/]){pattern}(?![\w^/]|\.\d)", self.question))


def content(text: str) -> list[str]:
    """The roots of the words that carry meaning."""
    words = re.findall(r"[^\W\d_]+(?:'[a-z]+)?", text.lower())
    return [root(word) for word in words if word not in STOP_WORDS and word not in _FILLERS]


@lru_cache(maxsize=50_000)
def root(word: str) -> str:
    """A rough stem, the same for "sank" and "sinks"."""
    base = spelling_key(next(iter(lemmas(word, "verb")), word))
    return re.sub(r"(?<=...)(?:'s|ies|ied|ing|e[sd]|(?<!s)s|[ey])$", "", base)
