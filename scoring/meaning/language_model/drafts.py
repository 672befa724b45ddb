"""Drafts of key ideas, misconceptions and alternatives. No response is sent for them."""

from typing import Literal

from msgspec import Struct

from scoring.items import Item
from scoring.meaning.language_model.endpoint import Endpoint, Messages, closed_object
from scoring.meaning.language_model.queries import chat
from scoring.patterns.scheme import MAX_IDEA_CHARACTERS, Scheme

_INSTRUCTIONS = """\
You help a teacher to write a mark scheme for a short-answer question. The user's message is JSON. Reply \
with JSON alone, holding three lists, each of at most 6 entries and empty if you have nothing to add:
- "ideas": what a right answer must say that the "key_ideas" lack. One short statement each.
- "misconceptions": wrong things that students often say here. One short statement each, as they say it.
- "alternatives": objects with a "word" from the "words", and an "alternative": another word or short phrase \
that means the same in this question."""
_MAX_OF_A_KIND, _MAX_TOKENS, _MAX_ALTERNATIVE_CHARACTERS = 6, 900, 60


class DraftSuggestion(Struct, frozen=True):
    kind: Literal["idea", "misconception", "alternative"]
    text: str
    word: str = ""
    """The head word that an alternative stands for."""

    def is_open(self, scheme: Scheme) -> bool:
        """Whether the scheme has a place for it, and no decision on it."""
        if self.kind != "alternative":
            return _plain(self.text) not in {_plain(idea.text) for idea in scheme.ideas}
        return any(
            words.head == self.word
            and self.text not in (words.head, *words.forms)
            and not any(
                self.text in (a.text, *a.forms) for a in words.alternatives if a.status != "suggested"
            )
            for words in scheme.classes
        )


class _Alternative(Struct):
    word: str
    alternative: str


class _Reply(Struct):
    ideas: list[str]
    misconceptions: list[str]
    alternatives: list[_Alternative]


def draft_messages(item: Item, scheme: Scheme) -> Messages:
    """An idea that was drawn from responses is in a student's words, so it is left out."""
    ideas = [idea for idea in scheme.ideas if idea.source != "responses"]
    heads = {word.head for idea in ideas for word in idea.words if not word.function}
    content = {
        "passage": item.stimulus,
        "question": item.prompt,
        "rubric": item.rubric,
        "key_ideas": [idea.text for idea in ideas if not idea.misconception],
        "misconceptions": [idea.text for idea in ideas if idea.misconception],
        "words": [words.head for words in scheme.classes if words.head in heads],
    }
    return chat(_INSTRUCTIONS, content)


def draft_suggestions(endpoint: Endpoint, item: Item, scheme: Scheme) -> list[DraftSuggestion]:
    """Those that are new to the scheme, from one call. A failure is a `NoAnswer`."""
    text = {"type": "string"}
    schema = closed_object(
        ideas={"type": "array", "items": text},
        misconceptions={"type": "array", "items": text},
        alternatives={"type": "array", "items": closed_object(word=text, alternative=text)},
    )
    reply = endpoint.complete(draft_messages(item, scheme), schema, _Reply, _MAX_TOKENS)
    drafts = [
        *(DraftSuggestion("idea", _line(each)) for each in reply.ideas[:_MAX_OF_A_KIND]),
        *(DraftSuggestion("misconception", _line(each)) for each in reply.misconceptions[:_MAX_OF_A_KIND]),
        *(
            DraftSuggestion("alternative", _plain(each.alternative), _plain(each.word))
            for each in reply.alternatives[:_MAX_OF_A_KIND]
            if len(each.alternative) <= _MAX_ALTERNATIVE_CHARACTERS
        ),
    ]
    usable = (d for d in drafts if any(map(str.isalnum, d.text)) and len(d.text) <= MAX_IDEA_CHARACTERS)
    return [draft for draft in dict.fromkeys(usable) if draft.is_open(scheme)]


def _line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _plain(text: str) -> str:
    return _line(text).lower().rstrip(".")
