"""The separate answers that one phrase stands for: X / Y, X OR Y, (optional words), lists, ORA."""

import re
from itertools import islice, pairwise, product

from scoring.rubrics.splitting import masked, quotations, split, unquoted, without_stop
from scoring.rubrics.vocabulary import content_stems, strip_lead_in
from scoring.text.lexicon import lemma, parts_of_speech
from scoring.text.questions import ASKS_ORDER
from scoring.text.stopwords import AUXILIARIES, NEGATORS, PREPOSITIONS, STOP_WORDS
from scoring.text.tokens import tokenize

MAX_WORDINGS = 12
_SHORT = 3  # content words in a term, as against a claim

_MATHEMATICS = re.compile(r"[=<>≤≥≠→⇌^\\{}]|->|\d\s*[-+*×÷]\s*\w|\w\s[+*×÷]\s\w")
_ASKS_FORMULA = re.compile(r"(?i)\b(formula|equation|expression|units?|ratio)\b")
_EITHER = re.compile(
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
_AND_SO_ON = re.compile(r"(?i),?\s*\b(?:etc\.?|and so on)$")
_LIST_BREAK = re.compile(
    r"(?i),\s+(?:and\s+)?|(?<=[a-z]),(?=[a-z])"
    # Not inside a number in words.
    r"|(?<!hundred)(?<!thousand)(?<!million)\s+(?:and|&)\s+(?!(?:a|one|two|three) (?:half|third|quarter))"
)
_CLAUSE_BREAK = re.compile(
    r"(?i),?\s+(?:whereas|and that)\s+|, that (?=.* and that )|,\s+(?:but|while|and then|then)\s+"
)
_AND = re.compile(r",?\s+(?:AND|PLUS)\s+(?:that\s+)?")
_MEMBERS_GIVEN = re.compile(r"(?i)(?:\(|\bsuch as |: )(?:e\.g\.,? |i\.e\.,? )?([^()]+ and [^()]+)\)?$")
_OPPOSITES = dict(
    pair.split(":")
    for pair in """more:less fewer:more higher:lower greater:smaller larger:smaller bigger:smaller
    faster:slower
    quicker:slower hotter:colder warmer:cooler longer:shorter taller:shorter heavier:lighter stronger:weaker
    thicker:thinner closer:further nearer:further older:younger harder:softer brighter:dimmer better:worse
    wider:narrower increases:decreases increase:decrease rises:falls""".split()
)
_OPPOSITES = {second: first for first, second in reversed(_OPPOSITES.items())} | _OPPOSITES


def is_term(text: str) -> bool:
    """Whether a text names a thing or a value, and makes no claim."""
    return len(content_stems(text)) <= _SHORT and not _has_auxiliary(text)


def alternatives(text: str, prompt: str) -> list[str]:
    """The answers of which any one will do, each able to stand alone."""
    text = re.sub(
        r"(?i)^either\s+|(?<=\S) only$" if len(text.split()) < _SHORT else r"(?i)^either\s+", "", text
    )
    parts = split(text, _EITHER)
    if _MATHEMATICS.search(text):
        # "x = 2 OR x = -3" is one answer, and so is "speed = distance / time".
        whole = len({re.split(r"[=<>≤≥]", part)[0].strip() for part in parts}) < len(parts)
        return [text] if whole else parts
    found = [each for part in parts for each in _slashed(part, prompt)]
    if len(found) == 1:
        found = _joined_by_or(text)
    return [unquoted(strip_lead_in(each)) for each in _completed(found)] or [text]


def listed_answers(text: str, prompt: str) -> list[str]:
    """The answers after "Accept" or "Any two from", where commas also part them."""
    text = _AND_SO_ON.sub("", without_stop(text))
    if re.fullmatch(r"(?i)(?:\W|_|\b(?:or|and)\b)*", re.sub(r"['‘][^'‘’]+['’]", "", masked(text))):
        return quotations(text) or [text]
    found = []
    for part in split(text, r";\s*"):
        members = split(part, r"(?i),\s+(?:or\s+|and\s+)?|(?<=[a-z]),(?=[a-z])")
        claim = any(_has_auxiliary(member) for member in members[:1]) and len(members) < 3
        ordered = ASKS_ORDER.search(prompt) and len(members) > 2
        together = claim or ordered or any(len(content_stems(member)) > 2 * _SHORT for member in members)
        found += [each for member in ([part] if together else members) for each in _either(member, prompt)]
    return [re.sub(r"(?i)^(?:or|and)\s+", "", each) for each in found]


def members(text: str, prompt: str) -> list[list[str]]:
    """The members of a list to choose from, each with its own alternatives."""
    text = _AND_SO_ON.sub("", without_stop(text)).lstrip("•· ")
    for separator in (r";\s*(?:or\s+|and\s+)?|\s+[•·]\s+", r"(?i),\s+(?:or\s+|and\s+)?|(?<=[a-z]),(?=[a-z])"):
        if len(parts := split(text, separator)) > 1:
            if separator.startswith("(?i),") and not re.search(r", (or|and) ", text):
                parts[-1:] = split(parts[-1], r"\s+(?:or|and)\s+")
            return [alternatives(part, prompt) for part in parts]
    parts = _either(text, prompt)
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
        elif found[1] and (not is_term(inside) or len(content_stems(text)) > 2 * _SHORT):
            inside = ""
        full = full[: found.start()] + inside + full[found.end() :]
    if not re.search(r"\w", bare):
        return [text]
    tidy = (re.sub(r" (?=[.,;])", "", " ".join(each.split())) for each in (bare, full, *others))
    return list(islice(dict.fromkeys(each for one in tidy for each in _word_choices(one)), MAX_WORDINGS))


def clauses(sentence: str, prompt: str) -> list[str]:
    """The separate things that a model answer's sentence says: a list's members, or else its clauses."""
    if re.fullmatch(r"(?i)[a-z]{3}[a-z ]*(?: \+ [a-z]{3}[a-z ]*)+", sentence):
        return split(sentence, r" \+ ")
    if len(parts := split(sentence, _AND)) > 1:
        return [clause for part in parts for clause in clauses(strip_lead_in(part), prompt)]
    if _is_one_key(sentence, prompt):
        return [sentence]
    if (listed := sentence.partition(": ")[2]).count(",") > 1:
        return split(listed, _LIST_BREAK)
    if (given := _MEMBERS_GIVEN.search(sentence)) and re.match(r"(?i)(both|all|two|three|four)\b", sentence):
        sentence = given[1]
    both = re.match(r"(?i)both\s+(?=.* and )", sentence)
    parts = split(sentence[both.end() if both else 0 :], _LIST_BREAK)
    is_list = (
        (" and " in sentence or len(parts) > 2 or (len(parts) == 2 and bool(re.search(r"\btwo\b", prompt))))
        and all(0 < len(content_stems(part)) <= _SHORT for part in parts)
        and not _has_auxiliary(sentence)
        and not re.search(r"(?i)\b(between|.both|or|including|such as)\b", masked(sentence))
    )
    parts = parts if is_list else split(sentence, _CLAUSE_BREAK)
    return [re.sub(r"^that (?!is\b)", "", clause) for part in parts for clause in _claim_and_reason(part)]


def halves(claim: str) -> list[str]:
    """The two clauses of a claim that is worth two marks, if it has two."""
    for joint in re.finditer(r",? (?:and(?: so| then)?|so|because|which) ", masked(claim)):
        first, second = claim[: joint.start()], claim[joint.end() :]
        if _has_verb(first) and _has_verb(second):
            return [first, second]
        if _has_verb(first) and " " in second and _is_verb(second.split()[0]):
            return _completed([first, second])
    return [claim]


def reverse_argument(claim: str) -> str | None:
    """What ORA accepts: "A is less dense than B" gives "B is more dense than A"."""
    compared = re.fullmatch(r"(.+?) (is|are|has|have|\w+s) (.+) than (.+)", without_stop(claim))
    words = (compared[3] if compared else claim).split()
    turned = [_OPPOSITES.get(word.lower(), word) for word in words]
    changed = sum(a != b for a, b in zip(words, turned, strict=True))
    if compared:
        return f"{compared[4]} {compared[2]} {' '.join(turned)} than {compared[1]}" if changed == 1 else None
    return " ".join(turned) if changed > 1 else None


def _either(text: str, prompt: str) -> list[str]:
    """As `alternatives`, where a plain "or" is known to part answers."""
    found = alternatives(text, prompt)
    if len(found) > 1 or _MATHEMATICS.search(text):
        return found
    parts = split(text, r"\s+or\s+")
    whole = any(len(part.split()) == 1 for part in parts) and not all(map(is_term, parts))
    return found if whole else [unquoted(part) for part in _completed(parts)]


def _is_one_key(text: str, prompt: str) -> bool:
    """An ordered list, a set of numbers, an equation, or alternatives."""
    terms = all(map(is_term, split(text, _LIST_BREAK)))
    numbers = not re.search(r"[A-Za-z]{3}", re.sub(r"\band\b", "", text))
    return (terms and (numbers or bool(ASKS_ORDER.search(prompt)))) or len(split(text, _EITHER)) > 1


def _slashed(text: str, prompt: str) -> list[str]:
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
        " " not in part or (_is_name(part) and part.count(" ") < 2) for part in parts
    )
    return parts if words and whole and not _ONE_TERM.fullmatch(without_stop(text)) else [text]


def _is_name(term: str) -> bool:
    return not any(word in STOP_WORDS or _is_verb(word) for word in term.lower().split())


def _joined_by_or(text: str) -> list[str]:
    if len(parts := split(text, r"\s+and/or\s+")) > 1 and all(" " not in part for part in parts):
        return parts
    if not re.search(r"\sor\s", masked(text)) or re.search(r"(?i)\bor (more|less|fewer|above|below)\b", text):
        return [text]
    parts = split(text, r",\s+(?:or\s+)?|\s+or\s+")
    verbless = not any(map(_is_verb, parts[0].lower().split()[1:])) or len(parts[-1].split()) > 1
    # In "size or type of container" the choice is between two words.
    first, last = (PREPOSITIONS.intersection(part.split()[1:]) for part in (parts[0], parts[-1]))
    if (last and not first and len(parts) == 2) or re.match(r"(?i)(what|which|how|whether)\b", text):
        return [text]
    return parts if verbless and all(map(is_term, parts)) else [text]


def _completed(parts: list[str]) -> list[str]:
    """Gives "have more energy" the subject of "particles move faster", which came before it."""
    first = parts[0].split() if parts else []
    verb = next((at for at, word in enumerate(first) if at and _is_verb(word.lower(), first[at - 1])), 0)
    completed = parts[:1]
    # "Hot or boiling water" leaves out the first noun.
    if len(parts) == 2 and len(first) == 1 and _is_only_adjective(first[0]) and _is_noun_phrase(parts[1]):
        return [f"{parts[0]} {parts[1].split()[-1]}", parts[1]]
    # "To kill weeds / pests" and "kills weeds / pests" offer another object.
    acts = bool(first) and (
        first[0].lower() == "to" or (first[0].endswith("s") and _is_verb(first[0].lower()))
    )
    for part in parts[1:]:
        words = part.lower().split()
        own_subject = len(words) > 1 and _is_verb(words[1], words[0]) and words[0] not in AUXILIARIES
        own_subject = own_subject and words[1] not in ("up", "down", "back")
        participles = len(words) == 1 and first[verb] in AUXILIARIES
        if verb and _is_verb(words[0], first[verb - 1]) and not (own_subject or participles):
            part = " ".join((*first[:verb], part))
        elif (verb and len(words) == 1 and len(first) > verb + 1) or (
            len(words) == 1 < len(first)
            and acts
            and "noun" in parts_of_speech(words[0])
            and not _is_verb(words[0])
        ):
            part = " ".join((*first[:-1], part))
        completed.append(part)
    return completed


def _has_verb(clause: str) -> bool:
    return any(_is_verb(word, before) for before, word in pairwise(clause.lower().split()))


def _is_only_adjective(word: str) -> bool:
    return set(parts_of_speech(word.lower())) == {"adjective"}


def _is_noun_phrase(text: str) -> bool:
    words = text.lower().split()
    return (
        len(words) == 2
        and words[0] not in NEGATORS
        and _is_name(text)
        and "adjective" not in parts_of_speech(words[1])
    )


def _is_verb(word: str, subject: str = "") -> bool:
    """Whether a word may be a verb that agrees with a subject, as far as spelling shows."""
    word = without_stop(word)
    if word in AUXILIARIES:
        return True
    if word in STOP_WORDS or subject.lower() in PREPOSITIONS | {"the", "a", "an", "more", "less"}:
        return False
    if "verb" not in parts_of_speech(word) and "verb" not in parts_of_speech(lemma(word, "verb")):
        return False
    inflected = lemma(word, "verb") != word and not word.endswith("ing")
    return inflected or (subject.endswith("s") and not subject.endswith("ss")) or subject.lower() == "they"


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
    if code and len(rest.split()) < _SHORT and not re.search(r"[\dA-Z]", rest):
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
    if is_term(before + after) and not any(map(_is_verb, before.lower().split()[1:])):
        return other + after.rstrip(".")
    if len(other.split()) == 1:
        return " ".join((*before.split()[:-1], other)) + after
    return _completed([before, other])[1] + after


def _has_auxiliary(text: str) -> bool:
    return any(token.text in AUXILIARIES for token in tokenize(text))


def _claim_and_reason(clause: str) -> list[str]:
    parts = re.split(r"(?i),? because ", clause, maxsplit=1)
    return parts if all(len(content_stems(part)) >= _SHORT for part in parts) else [clause]
