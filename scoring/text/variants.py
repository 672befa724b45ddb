"""Spellings of one word: British and American, with accents and without."""

import re
import unicodedata
from functools import lru_cache

# Stems are listed where a general rule would join two words, as "our" would join "four" and "for".
_BRITISH = (
    (
        r"(arm|behavi|col|endeav|fav|flav|harb|hon|hum|lab|neighb|od|rig|rum|sav|splend|tum|vap|vig)our",
        r"\1or",
    ),
    (
        r"(calib|cent|fib|lit|lust|meag|met|somb|spect|theat|tit)r(?:e(?=s?$|glass|line)|(?=ed$|ing$))",
        r"\1er",
    ),
    (r"(?<=...)([iy])s(?=e[dsr]?$|ers$|ing$|ation|able$)", r"\1z"),
    (r"ae(?=m|sth|c[eau]|sium|tiol|olo|ont|oli|di[ac]|on$)", "e"),
    (r"^oe(?=s|d)|(?<=^f)oe(?=t)|(?<=rrh)oe|(?<=^am)oe|(?<=^hom)oe|(?<=^c)oe(?=l)", "e"),
    (r"(cancel|channel|counsel|dial|equal|fuel|label|level|marvel|model|signal|total|travel|tunnel)l", r"\1"),
    (r"^(defen|licen|offen|preten)c", r"\1s"),
    (r"(?<=...)logue(?=s?$)", "log"),
    (r"gramme(?=s?$)", "gram"),
    (r"^(distil|enrol|fulfil|instal|skil)(?=s?$|ment|ful)", r"\1l"),
)
_PAIRS = (
    "sulph sulf, aluminium aluminum, grey gray, mould mold, moult molt, plough plow, ageing aging, "
    "artefact artifact, sceptic skeptic, judgement judgment, leuco leuko, aeroplane airplane, "
    "manoeuvre maneuver, practiz practic, pyjama pajama, draught draft, cheque check, tyre tire, kerb curb, "
    "jewellery jewelry, neurone neuron, yoghurt yogurt, adrenaline adrenalin"
)
_RULES = [
    *((re.compile(british), american) for british, american in _BRITISH),
    *((re.compile(british), american) for british, american in map(str.split, _PAIRS.split(", "))),
]
_ANY_RULE = re.compile("|".join(rule.pattern for rule, _ in _RULES))
_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "ß": "ss"})


@lru_cache(maxsize=100_000)
def spelling_key(word: str) -> str:
    """The same for each spelling of a word in lower case. It is mostly the American one, without accents."""
    if not word.isascii():
        parts = unicodedata.normalize("NFD", word.translate(_LETTERS))
        # In other scripts, a mark may be a vowel.
        word = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", parts)
    if _ANY_RULE.search(word):
        for british, american in _RULES:
            word = british.sub(american, word)
    return word
