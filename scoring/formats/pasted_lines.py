"""Pasted lines as responses, each with the name that stands before it if the lines have names."""

import re

# The most, on average.
_LINES_OF_A_RESPONSE = 4
_WORDS_OF_A_NAME = 5
# "Name: text", "Name:text" or "Name - text", perhaps in a numbered or bulleted list.
_LABELLED = re.compile(
    r"(?:\d{1,3}[.)] +|[-*•] +)?(?P<label>\w[\w@'’.,() -]{0,60}?)"
    r"(?P<mark> ?[:：](?![/=:])| [-–—](?= |$))(?P<rest>.*)"
)
_PARTICLES = frozenset(
    ("al", "bin", "binti", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le",
     "van", "von", "y")
)  # fmt: skip
# What comes before a colon or a dash in an answer, and is nobody's name.
_NOT_NAMES = re.compile(
    r"\b(?i:it|is|are|was|the|this|that|they|there|we|and|but|or|of|for|because|then|also|yes|no|true|false"
    r"|answers?|reasons?|claim|evidence|reasoning|example|note|step|part|first|second|ratio)\b|^\w$(?<!\d)"
)


def line_rows(text: str) -> list[list[str]]:
    """An empty line parts responses, unless it is a stray one in a list that has a response to each line."""
    lines = [line for line in text.split("\n") if line.strip()]
    paragraphs = re.split(r"\n(?:[^\S\n]*+\n)++", text)
    if _have_names(lines, paragraphs):
        return _named_rows(lines)
    parted = len(paragraphs) > 1 and len(lines) <= _LINES_OF_A_RESPONSE * len(paragraphs)
    return [["response"], *([part] for part in (paragraphs if parted else lines))]


def _label(line: str) -> tuple[str, str] | None:
    """The name or id that a line starts with, and the rest of it."""
    match = _LABELLED.fullmatch(line.strip())
    if match is None:
        return None
    label, rest = match["label"].strip(), match["rest"]
    words = [word for word in label.split() if word not in _PARTICLES]
    # 10:30, 3:4 and 12 - 4 are answers, while in "4410: 12" the number is an id.
    between_numbers = re.search(r"(?:^|[\s.,])\d+$", label) and not rest.lstrip()[:1].isalpha()
    if between_numbers and (match["mark"] != ":" or rest[:1].isdigit()):
        return None
    capitalised = not any(word[0].islower() for word in words)
    is_name = 0 < len(words) <= (_WORDS_OF_A_NAME if capitalised else 2) and not _NOT_NAMES.search(label)
    return (label, rest.strip()) if is_name else None


def _have_names(lines: list[str], paragraphs: list[str]) -> bool:
    """Whether most lines start with a name, or every paragraph does, or enough do that are surely names."""
    labels = [labelled[0] for line in lines if (labelled := _label(line))]
    if len(set(labels)) < 2 or len(set(labels)) * 2 < len(labels):
        return False
    sure = sum(bool(re.search(r"[\d@]| [^\Wa-z]", label)) for label in labels)
    opened = all(_label(paragraph.partition("\n")[0]) for paragraph in paragraphs)
    return (
        len(labels) * 2 > len(lines)
        or (opened and (len(paragraphs) > 1 or len(labels) * 2 == len(lines)))
        or (sure > 1 and sure * _LINES_OF_A_RESPONSE >= len(lines))
    )


def _named_rows(lines: list[str]) -> list[list[str]]:
    """A line with no name goes on from the line above it."""
    responses: list[tuple[str, list[str]]] = []
    for line in lines:
        if labelled := _label(line):
            responses.append((labelled[0], [labelled[1]]))
        elif responses:
            responses[-1][1].append(line)
        else:
            responses.append(("", [line]))
    numbered = [label for label, _ in responses] == [str(at + 1) for at in range(len(responses))]
    rows = ([label, "\n".join(parts).strip()] for label, parts in responses)
    return [["id" if numbered else "student", "response"], *rows]
