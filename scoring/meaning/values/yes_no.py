"""Yes or no, and true or false."""

import re
from typing import ClassVar

from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.mentions import Mention, compared
from scoring.patterns.scheme import ValueKind
from scoring.text.stopwords import AUXILIARIES

_YES = "yes+|yeah|yep|yup|yea|true|ture|correct|agree|of course|absolutely(?! not)|definitely(?! not)"
_NO = (
    "no way|never|impossible|(?:absolutely|definitely) "
    "not|no+|nope|nah|false|flase|fasle|untrue|incorrect|disagree"
)
_AMBIGUOUS = (
    "correct",
    "incorrect",
    "never",
    "impossible",
    "absolutely",
    "definitely",
    "no way",
    "of course",
)
_STANCE = re.compile(rf"(?P<not>\bnot |n't |isnt )?\b(?:(?P<yes>{_YES})|(?P<no>{_NO}))\b", re.IGNORECASE)
_LETTER = re.compile(r"\W*([TYFN])(?:\W*|(?: or |/)([TYFN])\W*)", re.IGNORECASE)
# "No" answers the question where a clause follows it, and not in "no current flows" or "no idea".
_CLAUSE = re.compile(
    r"\s*(?:$|[^\w\s]|\n|(?:because|since|as|but|and|or|so|it|its|they"
    r"|he|she|we|you|i|the|an?|there|that|this|"
    r"not|if|yes|no|cause|only|both|all)\b)",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"(?i)\W*(?:it|they|he|she)\b")
_UNSURE = re.compile(r"(?i)\b(?:maybe|perhaps|sometimes|depends|not sure|unsure|do(?: not|n'?t) know|idk)\b")
_NEGATED = re.compile(r"(?i)\b(?:not|never|cannot|no)\b|n't\b|\b(?:is|are|does|do|ca|wo|was|did)nt\b")


class YesOrNo:
    kind: ValueKind = "yes or no"
    missing: ClassVar[str] = "It does not say which."

    def __init__(self, yes: bool, asked: Asked) -> None:
        self._yes, self._asked = yes, asked

    def mentions(self, text: str) -> list[Mention]:
        if letters := _LETTER.fullmatch(text):
            return [self._mention(*letters.span(at), letters[at] in "TYty") for at in (1, 2) if letters[at]]
        found = self.said(text)
        if not found:
            return self._echo(text)
        # "Yes, it is not" says both.
        rest = (
            self._echo(text[found[0].end :]) if len(found) == 1 and _PRONOUN.match(text, found[0].end) else []
        )
        if rest and rest[0].value != found[0].value and not _NEGATED.search(self._asked.question):
            return [Mention(found[0].start, len(text), "unreadable", None, "It says both yes and no.")]
        return found

    def said(self, text: str) -> list[Mention]:
        """Where it says so in a word."""
        found = []
        for match in _STANCE.finditer(text):
            word = (match["yes"] or match["no"]).lower()
            leads = not content(text[max(match.start() - 30, 0) : match.start()].rpartition(".")[2])
            named = leads and not self._asked.new_words(" ".join(text[match.end() :].split()[:1]))
            if word in _AMBIGUOUS and not (leads and _CLAUSE.match(text, match.end())):
                continue
            if (
                word == "no"
                and not _CLAUSE.match(text, match.end())
                and not (named and self._is_clause(text))
            ):
                continue
            if word in ("true", "false") and not leads and not _CLAUSE.match(text, match.end()):
                continue
            found.append(self._mention(*match.span(), bool(match["yes"]) != bool(match["not"])))
        return found

    def _is_clause(self, text: str) -> bool:
        """ "No whales are mammals" lacks a comma, where it goes on to what the question did not say."""
        return len(text.split()) > 3 and not AUXILIARIES.isdisjoint(text.lower().split()[2:4])

    def _echo(self, text: str) -> list[Mention]:
        """ "It is not" and "A bat is a mammal" answer in the question's own words."""
        clause = re.split(r"\b(?:because|since|as)\b", text, maxsplit=1)[0].strip(" ,.!")
        positive = _NEGATED.sub(" ", re.sub(r"(?i)\b(?:can'?t|won'?t|cannot)\b", "can not", clause))
        verb = not AUXILIARIES.isdisjoint(positive.lower().split()) or re.search(
            r"(?i)n't\b|\b(?:is|are|does|do|was|did)nt\b|\bit'?s\b", clause
        )
        whole = len(content(positive)) >= max(len(self._asked.roots) - 3, 2)
        if _UNSURE.search(text) or self._asked.new_words(positive) or "?" in text or not (verb or whole):
            return []
        if not clause or (content(positive) and _NEGATED.search(self._asked.question)):
            return []
        start = text.index(clause)
        return [self._mention(start, start + len(clause), not _NEGATED.search(clause))]

    def _mention(self, start: int, end: int, yes: bool) -> Mention:
        return compared(start, end, yes, "" if yes == self._yes else "This is not the right choice.")


def read_yes_or_no(key: str, asked: Asked) -> YesOrNo | None:
    if key.lower() in ("yes", "no", "true", "false"):
        return YesOrNo(key.lower() in ("yes", "true"), asked)
    if key in ("T", "F", "Y", "N") and asked.says(
        r"true or false|true/false|\bT ?(?:/|or) ?F\b|yes or no|\bY/N\b"
    ):
        return YesOrNo(key in "TY", asked)
    return None
