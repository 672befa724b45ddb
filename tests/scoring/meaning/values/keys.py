"""Tables of keys and responses, read from the text files beside this one.

`? question` and `= key` begin a case. `note`, `accept`, `reject` and `beside` (another idea) add to the key.
Responses stand between " ¦ " after `+` (stated), `-` (not stated), `~` (left to the later rungs) or
`!` (sent to a person). The cases and their verdicts are model-written.
"""

from pathlib import Path

from scoring.meaning.values import value_key
from scoring.patterns.scheme import Graph, Idea, Scheme

_FIELDS = {"note": "notes", "accept": "accepted", "reject": "rejected", "beside": "beside"}


def key_for(question, text, beside=(), **fields):
    ideas = [Idea(id=f"other {n}", text=other, graph=Graph()) for n, other in enumerate(beside)]
    idea = Idea(id="key", text=text, graph=Graph(), **fields)
    return value_key(question, idea, Scheme(ideas=(idea, *ideas)))


def cases(path: Path):
    """Each response with its question, key, the key's other fields and its mark."""
    question, text, fields = "", "", {}
    for line in path.read_text("utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        if mark == "?":
            question = rest
        elif mark == "=":
            text, fields = rest, {}
        elif mark in _FIELDS:
            fields[_FIELDS[mark]] = tuple(rest.split(" ¦ "))
        elif mark:
            for response in rest.split(" ¦ "):
                yield question, text, fields, response.replace("⏎", "\n"), mark


def marks(finding):
    if finding is None:
        return "~"
    return "+" if finding.verdict == "stated" else "-!" if finding.needs_person else "-"
