"""Other names for a key that is a name: "United States" for "the USA". WordNet lists them (Miller 1995)."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from scoring.meaning.findings import Finding
from scoring.meaning.listed_words import (
    DENIALS,
    FRAME,
    Match,
    Word,
    answers_of,
    find,
    forms_of,
    stated_at,
    words_of,
)
from scoring.patterns.scheme import Idea
from scoring.rubrics.phrases import any_of, compiled
from scoring.text.wordnet import senses

_NAME_WORDS = 6
_RESPONSE_WORDS = 12  # A longer response has names that it does not offer as answers.
_SURE, _LIKELY = 0.95, 0.75
# Here which name is given is the very thing that is tested.
_ASKS_WHICH_NAME = compiled(
    any_of(r"""
        stands? for|short for|abbreviat|acronym|initials|in full|symbol|formula|spell
        \b(?:full|other|another|modern|old|former|real|pen|official|original) name|renamed|known as
    """)
)


class OtherNames:
    """For one item. An abbreviation is the name that it stands for. A person confirms any other name."""

    def __init__(self, question: str, ideas: Sequence[Idea]) -> None:
        self._question, self._asks_which = words_of(question), bool(_ASKS_WHICH_NAME.search(question))
        listed = {forms_of(text) for i in ideas for text in (*answers_of(i), *i.rejected, *i.ignored)}
        self._names = [
            (idea, name, same)
            for idea in ideas
            for text in answers_of(idea) * (not idea.criterion)
            for name, same in (*other_names(text), *_surname(text, question))
            if forms_of(name) not in listed
        ]
        self._several = len(ideas) > 1

    def findings(self, typed: str) -> list[Finding]:
        if not self._names or len(typed.split()) > 2 * _RESPONSE_WORDS:  # even if every other word is "the"
            return []
        words = words_of(typed)
        if len(words) > _RESPONSE_WORDS or any(w.form in DENIALS or w.form in ("or", "/") for w in words):
            return []
        found = (
            self._finding(idea, name, same, match, words)
            for idea, name, same in self._names
            for match in find([name], words)
            if not find(answers_of(idea), words)
        )
        return sorted(filter(None, found), key=lambda finding: -finding.probability)

    def _finding(self, idea: Idea, name: str, same: bool, at: Match, words: Sequence[Word]) -> Finding | None:
        rest = {word.form for word in (*words[: at.first], *words[at.stop :])} - FRAME
        absent = Finding(idea=idea.id, verdict="absent", probability=0.0, decided_by="rubric")
        if self._asks_which or find([name], self._question):
            return None if rest else replace(absent, reason=f"“{name}” is not the name that is asked for.")
        # Beside other words it may be one guess of several, or part of another name, as in "South America".
        alone = self._several or rest <= {word.form for word in self._question}
        if not (same or alone):
            return replace(absent, needs_person=True)
        sure = same and alone
        chance = _SURE if sure else _LIKELY
        return replace(stated_at(idea, [at], words), probability=chance, needs_person=not sure)


@lru_cache(maxsize=1_024)
def other_names(key: str) -> tuple[tuple[str, bool], ...]:
    """Each with whether it is the same name, abbreviated or written out."""
    key = re.sub(r"(?i)^the |(?<=[a-z])\.$", "", key)
    if not re.fullmatch(rf"[^\W\d][\w.'-]+(?: [\w.'-]+){{0,{_NAME_WORDS - 1}}}", key):
        return ()
    found = dict.fromkeys(_initials(key), False)
    # "Mars" is not "mars", nor "WHO" "who". A capital that only opens the rubric says nothing.
    spellings = {key, key[0].lower() + key[1:]} if " " in key else {key}
    written = next((each.written for each in senses(key.lower(), "noun") if spellings & {*each.written}), ())
    short = [name for name in written if re.fullmatch(r"(?:[A-Z]\.?){2,6}", name)]
    same = {name for name in written for each in short if name == each or _abbreviates(each, name)}
    is_proper = key in written and key[0].isupper()
    for name in written:
        own, other = set(forms_of(key)), set(forms_of(name))
        if name in same and spellings & same:
            found[name] = True
        elif is_proper and not (own <= other or other <= own):
            found[name] = False
    return tuple(found.items())


def _surname(key: str, question: str) -> list[tuple[str, bool]]:
    found = re.search(r"(?i)\bwho\b", question) and re.fullmatch(r"(?:[A-Z][\w.'-]* )+([A-Z][\w'-]{2,})", key)
    return [(found[1], False)] if found else []


def _initials(name: str) -> list[str]:
    """ "World War II" gives WWII and WW2."""
    words = [word for word in name.split() if not word.islower()]
    if len(words) < 2 or not words[-1][0].isalnum():
        return []
    *before, last = words
    numbers = {"I": ("I", "1"), "II": ("II", "2"), "1": ("I", "1"), "2": ("II", "2")}
    return ["".join(word[0] for word in before) + end for end in numbers.get(last, (last[0],))]


def _abbreviates(short: str, name: str) -> bool:
    """Whether the letters come in order in a longer name, from its first: DNA, deoxyribonucleic acid."""
    return bool(re.match(".*".join(short.replace(".", "")), name, re.IGNORECASE))
