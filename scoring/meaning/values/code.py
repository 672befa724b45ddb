"""Literal code, compared token by token. Spacing, the kind of quote and a last semicolon do not count."""

import re
from typing import ClassVar

from scoring.meaning.values.asked import Asked
from scoring.meaning.values.mentions import Mention, compared
from scoring.patterns.scheme import ValueKind
from scoring.text.questions import ABOUT_CODE

_PLAINLY = re.compile(
    r"</?[A-Za-z!][^<>]*>.*|[^\w\s]{1,4}|[A-Za-z]\w*(?:\+\+|#|--);?|[\w.]{2,}\("
    r"(?:|[\"'].*)\);?|SELECT .* FROM .*|=[A-Z]+\(.*\)"
    r"|\w+ ?(?:\+=|-=|==) ?\w+;?",
    re.DOTALL,
)
_PUNCTUATED = re.compile(
    r"\w[(\[]|[=;{}<>#$\\_\[]|\w\.[a-z]|^\.\w|(?:^| )--?[a-z]|^[a-z-]+: ?\S+$|^[\"'].*[\"']$"
)
_TOKEN = re.compile(r"</?\w+ ?/?>|\w+|[-+*/%=<>!&|^~#≤≥≠→?\\]+|[^\s`]")
_CASELESS = re.compile(
    r"(?i)^(?:<|=|#[\da-f]+$|\.\w+$|(?:select|insert|update|delete|create) |\w+(?:\+\+|#)$)"
)
_SIGN_NAMES = {
    "#": r"(?<=\b[a-z])[- ]?sharp|hash(?:tag)?", "++": r"(?<=\b[a-z]) ?plus plus", "==": "double equals?",
    "≤": "less than or equal to", "≥": "greater than or equal to", "<": "less than",
    ">": "(?:greater|more) than", ";": "semi-?colon", ":": r"\bcolon", "*": "asterisk",
    "%": "percent(?:age)?",
}  # fmt: skip
_SPOKEN = re.compile(rf"(?i)(?:{'|'.join(f'({name})' for name in _SIGN_NAMES.values())})\b")
_SHORT = 4


class Code:
    kind: ValueKind = "code"
    missing: ClassVar[str] = "It gives no code."

    def __init__(self, key: str, asked: Asked) -> None:
        self._caseless = bool(_CASELESS.match(key)) and not asked.says("case[- ]sensitive")
        self._key = [text for text, _, _ in self._tokens(key.rstrip(";") or key)]
        if self._key[-2:] == ["(", ")"] and asked.says(r"\b(?:which|what|name)\b.*\b(?:function|method)\b"):
            self._key, self._called = self._key[:-2], True
        else:
            self._called = False

    def mentions(self, text: str) -> list[Mention]:
        if len(self._key) <= 2:
            text = _SPOKEN.sub(
                lambda name: [*_SIGN_NAMES][(name.lastindex or 1) - 1].ljust(len(name[0])), text
            )
        tokens, size = self._tokens(text), len(self._key)
        found: list[Mention] = []
        for at in range(len(tokens) - size + 1):
            if [token for token, _, _ in tokens[at : at + size]] == self._key:
                start, end = tokens[at][1], tokens[at + size - 1][2]
                if call := self._called and re.compile(r"\([\w ]*\)").match(text, end):
                    end = call.end()
                before = re.search(r"(?:[\w.\[]|\w\(|[-+*/=<>] ?)$", text[max(start - 2, 0) : start])
                after = re.compile(r"[\w(\[\]]|\.\w| ?[-+*/=<>#]").match(text, end)
                operator = size == 1 and not self._key[0][-1].isalnum()
                # Words after a statement may be more of it, as with WHERE in SQL.
                more = size >= _SHORT and re.match(r"\s+(?:[A-Z]{2}|where |if |for )", text[end:])
                if operator or not ((before and not self._called) or after or more):
                    found.append(compared(start, end, tuple(self._key), ""))
        if not found:
            return self._whole(text, tokens)
        rivals = [
            compared(*piece.span(), piece[0], "This is not the right code.")
            for piece in re.finditer(r"\S*[^\s,.;?]", text)
            if not any(m.start < piece.end() and piece.start() < m.end for m in found)
            and (
                re.search(r"[=<>+#*&|{\[]|\w\(", piece[0])
                or re.search(r"\bor $", text[: piece.start()])
                or text[piece.end() :].startswith(" or ")
            )
        ]
        return sorted(found + rivals, key=lambda mention: mention.start)

    def _whole(self, text: str, tokens: list[tuple[str, int, int]]) -> list[Mention]:
        """Other code may do what a long key does, and words may name a sign, so both go to a person."""
        if not tokens:
            return []
        words = tuple(token for token, _, _ in tokens)
        doubtful = len(self._key) > _SHORT or (len(words) > 1 and all(map(str.isalpha, words)))
        return [
            Mention(tokens[0][1], tokens[-1][2], "wrong", words, "This is not the right code.", not doubtful)
        ]

    def _tokens(self, text: str) -> list[tuple[str, int, int]]:
        tokens = []
        for match in _TOKEN.finditer(text):
            token = re.sub(r"(?<=\w) ?/>", ">", match[0]).replace("'", '"')
            quoted = (text.count('"', 0, match.start()) + text.count("'", 0, match.start())) % 2
            tokens.append((token.lower() if self._caseless and not quoted else token, *match.span()))
        return tokens


def read_code(key: str, asked: Asked) -> Code | None:
    quoted = re.fullmatch(r"`+([^`]+)`+", key)
    punctuated = _PUNCTUATED.search(key) and not re.search(r"(?:\b[A-Za-z]+,? ){4}", re.sub(r'".*"', "", key))
    cued = punctuated and asked.says(ABOUT_CODE.pattern) and not re.fullmatch(r"[OΘ]\(.*\)", key)
    if quoted or cued or asked.setting.kind == "code" or _PLAINLY.fullmatch(key):
        return Code(quoted[1] if quoted else key, asked) if key.strip("` ") else None
    return None
