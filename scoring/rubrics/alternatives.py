"""The separate answers that one phrase stands for: X / Y, X OR Y, (optional words) and lists."""

import re
from itertools import islice, product

from scoring.rubrics.coordination import with_shared_words
from scoring.rubrics.grammar import (
    MAX_TERM_WORDS,
    has_auxiliary,
    is_name,
    is_term,
    is_verb,
)
from scoring.rubrics.splitting import masked, quotations, split, unquoted, without_stop
from scoring.rubrics.vocabulary import content_stems, strip_lead_in
from scoring.text.questions import ASKS_ORDER
from scoring.text.stopwords import PREPOSITIONS

MAX_WORDINGS = 12

_MATHEMATICS = re.compile(r"[=<>≤≥≠→⇌^\\{}]|->|\d\s*[-+*×÷]\s*\w|\w\s[+*×÷]\s\w")
_ASKS_FORMULA = re.compile(r"(?i)\b(formula|equation|expression|units?|ratio)\b")
EITHER = re.compile(
    r"\s+OR\s+|(?<=[a-z]{2}) ?\| ?(?=\w\w)|\s*(?<!:)//\s*|,\s+or\s+(?=if|when|by|that)|\s+or\s+that\s+"
)
_SLASH = re.compile(r"(?<=[^\s/]{2})\s+/\s*(?=\S\S)|(?<=[a-z]{3})/\s+(?=\w)|(?<=\b[A-Z]) / | / (?=[A-Z]\b)")
_WORD_SLASH = re.compile(r"(?<![\w/])[^\W\d_][\w-]+(?:/[^\W\d_][\w-]+)+(?![\w/])")
# A slash that is part of one term: a rate, or an abbreviation such as TCP/IP.
_ONE_TERM = re.compile(
    r"and/or|[A-Z]{2,}/[A-Z]{2,}"
    r"|.*/(?:s[2²]?|secs?|seconds?|min|minutes?|hr?|hours?|day|year|mol|k?g|[cdkm]?[mlL][23²³]?)"
)
_OPTIONAL = re.compile(r"(?:(?<=\s)|^)\(([^()]+)\)(?=$|[\s.,;])|(?<=[a-z]{2})\((e?s|e?d|ing|ly|al|n)\)")
_FOR_EXAMPLE = re.compile(r"(?i)(?:e\.?g\.?|for example|such as|like)[,:]?\s+")
_SAME_AS = re.compile(r"(?i)(?:or|i\.?e\.?,?|aka|a\.k\.a\.|also called|also known as)\s+")
_COMMA = re.compile(r"(?i),\s+(?:or\s+|and\s+)?|(?<=[a-z]),(?=[a-z])")
_AND_SO_ON = re.compile(r"(?i),?\s*\b(?:etc\.?|and so on)$")


def alternatives(text: str, prompt: str) -> list[str]:
    """The answers of which any one will do, each able to stand alone."""
    text = re.sub(
        r"(?i)^either\s+|(?<=\S) only$" if len(text.split()) < MAX_TERM_WORDS else r"(?i)^either\s+", "", text
    )
    parts = split(text, EITHER)
    if _MATHEMATICS.search(text):
        # "x = 2 OR x = -3" is one answer, and so is "speed = distance / time".
        whole = len({re.split(r"[=<>≤≥]", part)[0].strip() for part in parts}) < len(parts)
        return [text] if whole else parts
    found = [each for part in parts for each in _split_at_slashes(part, prompt)]
    in_prose = len(found) == 1
    whole_answers = with_shared_words(_joined_by_or(text) if in_prose else found, in_prose=in_prose)
    return [unquoted(strip_lead_in(each)) for each in whole_answers] or [text]


def listed_answers(text: str, prompt: str) -> list[str]:
    """The answers after "Accept" or "Any two from", where commas also part them."""
    text = _AND_SO_ON.sub("", without_stop(text))
    if re.fullmatch(r"(?i)(?:\W|_|\b(?:or|and)\b)*", re.sub(r"['‘][^'‘’]+['’]", "", masked(text))):
        return quotations(text) or [text]
    found = []
    for part in split(text, r";\s*"):
        members = split(part, _COMMA)
        claim = any(has_auxiliary(member) for member in members[:1]) and len(members) < 3
        ordered = ASKS_ORDER.search(prompt) and len(members) > 2
        together = (
            claim or ordered or any(len(content_stems(member)) > 2 * MAX_TERM_WORDS for member in members)
        )
        found += [
            each for member in ([part] if together else members) for each in _split_at_any_or(member, prompt)
        ]
    return [re.sub(r"(?i)^(?:or|and)\s+", "", each) for each in found]


def members(text: str, prompt: str) -> list[list[str]]:
    """The members of a list to choose from, each with its own alternatives."""
    text = _AND_SO_ON.sub("", without_stop(text)).lstrip("•· ")
    for separator in (r";\s*(?:or\s+|and\s+)?|\s+[•·]\s+", _COMMA):
        if len(parts := split(text, separator)) > 1:
            if separator is _COMMA and not re.search(r", (or|and) ", text):
                parts[-1:] = split(parts[-1], r"\s+(?:or|and)\s+")
            return [alternatives(part, prompt) for part in parts]
    parts = _split_at_any_or(text, prompt)
    return [[part] for part in (parts if len(parts) > 1 else split(text, r"\s+and\s+"))]


def wordings(text: str) -> list[str]:
    """Each way to write an answer that has optional words in brackets. The first has none of them."""
    if _MATHEMATICS.search(_OPTIONAL.sub("", text)):
        return [text]
    text = re.sub(r"(?<!\S)\[([a-z][a-z ]+)\](?= |$)", r"(\1)", text) if " " in masked(text) else text
    bare, full, others = text, text, []
    for found in reversed(list(_OPTIONAL.finditer(text))):
        inside, before, after = found[1] or found[2], text[: found.start()], text[found.end() :]
        if not _is_optional(inside, before + after):
            continue
        bare = bare[: found.start()] + bare[found.end() :]
        if found[1] and (other := _FOR_EXAMPLE.match(inside) or _SAME_AS.match(inside)):
            others += [_in_place(each, before, after) for each in listed_answers(inside[other.end() :], "")]
            inside = ""
        elif found[1] and not after.strip(" .") and _names_the_same(before.strip(), inside):
            others.append(inside)
        elif found[1] and (not is_term(inside) or len(content_stems(text)) > 2 * MAX_TERM_WORDS):
            inside = ""
        full = full[: found.start()] + inside + full[found.end() :]
    if not re.search(r"\w", bare):
        return [text]
    tidy = (re.sub(r" (?=[.,;])", "", " ".join(each.split())) for each in (bare, full, *others))
    return list(islice(dict.fromkeys(each for one in tidy for each in _word_choices(one)), MAX_WORDINGS))


def _split_at_any_or(text: str, prompt: str) -> list[str]:
    """As `alternatives`, where a plain "or" is known to part answers."""
    found = alternatives(text, prompt)
    if len(found) > 1 or _MATHEMATICS.search(text):
        return found
    parts = split(text, r"\s+or\s+")
    whole = any(len(part.split()) == 1 for part in parts) and not all(map(is_term, parts))
    return found if whole else [unquoted(part) for part in with_shared_words(parts)]


def _split_at_slashes(text: str, prompt: str) -> list[str]:
    if _ASKS_FORMULA.search(prompt) and not re.search(r"(?i)\bname\b|chemical", prompt):
        return [text]
    parts = split(text, _SLASH)
    if len(parts) > 1:
        fraction = len(parts) == 2 and all(re.fullmatch(r"[-\d.]+|\w{1,2}", part) for part in parts)
        return [text] if fraction else parts
    parts = split(text, "/")
    words = all(re.search(r"^[^\W\d_][\w'-]|^[A-Z]$", part) and is_term(part) for part in parts)
    # In "gains heat/energy" the slash parts two words. In "CO2/carbon dioxide" it parts two answers.
    whole = len(parts) > 2 or all(
        " " not in part or (is_name(part) and part.count(" ") < 2) for part in parts
    )
    return parts if words and whole and not _ONE_TERM.fullmatch(without_stop(text)) else [text]


def _joined_by_or(text: str) -> list[str]:
    if len(parts := split(text, r"\s+and/or\s+")) > 1 and all(" " not in part for part in parts):
        return parts
    if not re.search(r"\sor\s", masked(text)) or re.search(r"(?i)\bor (more|less|fewer|above|below)\b", text):
        return [text]
    parts = split(text, r",\s+(?:or\s+)?|\s+or\s+")
    verbless = not any(map(is_verb, parts[0].lower().split()[1:])) or len(parts[-1].split()) > 1
    # In "size or type of container" the choice is between two words.
    first, last = (PREPOSITIONS.intersection(part.split()[1:]) for part in (parts[0], parts[-1]))
    if (last and not first and len(parts) == 2) or re.match(r"(?i)(what|which|how|whether)\b", text):
        return [text]
    return parts if verbless and all(map(is_term, parts)) else [text]


def _word_choices(text: str) -> list[str]:
    """The text, and then each reading of slashes between words: "gains heat/energy"."""
    slashes = [found for found in _WORD_SLASH.finditer(text) if not _ONE_TERM.fullmatch(found[0])]
    if not slashes or " " not in text:
        return [text]
    readings = []
    for choice in islice(product(*(found[0].split("/") for found in slashes)), MAX_WORDINGS):
        reading = text
        for found, word in zip(reversed(slashes), reversed(choice), strict=True):
            reading = reading[: found.start()] + word + reading[found.end() :]
        readings.append(reading)
    return [text, *readings]


def _is_optional(inside: str, rest: str) -> bool:
    if re.fullmatch(r"[IVX]+", inside):
        return False
    code = _MATHEMATICS.search(inside) or re.fullmatch(r"[a-z]", inside)
    if code and len(rest.split()) < MAX_TERM_WORDS and not re.search(r"[\dA-Z]", rest):
        return False
    return bool(
        re.search(r"[^\W\d_]", inside)
        or (re.search(r"[a-z]{4}", rest) and "," not in inside)
        or inside in "%°"
    )


def _names_the_same(term: str, bracketed: str) -> bool:
    """As with "carbon dioxide (CO2)", "DNA (deoxyribonucleic acid)" and "12 (twelve)"."""
    symbol = re.compile(r"[A-Z][A-Za-z]*[A-Z\d][\w+-]*|[A-Z][a-z]?")
    one_is = bool(symbol.fullmatch(term)) != bool(symbol.fullmatch(bracketed))
    return one_is and is_term(term) and is_term(bracketed) and not re.search(r"^\W?\d", term)


def _in_place(other: str, before: str, after: str) -> str:
    """ "The water boils (or evaporates)" gives "The water evaporates"."""
    if is_term(before + after) and not any(map(is_verb, before.lower().split()[1:])):
        return other + after.rstrip(".")
    if len(other.split()) == 1:
        return " ".join((*before.split()[:-1], other)) + after
    return with_shared_words([before, other])[1] + after
