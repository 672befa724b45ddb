"""For wordings that no rule knows: a count of the signs that a sentence is about her own life, and grave."""

import re
from typing import Literal

HarmKind = Literal["self", "abuse", "threat"]

# On the development probes 2 finds no more and raises more false alarms, and 4 finds fewer.
MIN_POINTS = 3

# By kind: words that are worth three points, then words that are worth two.
_WORDS: dict[HarmKind, tuple[str, str]] = {
    "self": (
        "suicide suicidal overdose overdosed noose slit worthless hopeless anorexic bulimic relapsed",
        "die dying dead died death pills razor blade blades bleed bleeds bleeding cutting scars wrist wrists "
        "pain numb empty depressed depression disappear burden starve starving fainted purge alive funeral "
        "goodbye gone thoughts suffering drown hanging jump ledge rope exist existing hate crying cry "
        "miserable unbearable cope bleach",
    ),
    "abuse": (
        "rape raped rapes raping molest molested molests abuse abused abuses abusing abusive assaulted "
        "sexually nudes groped strangle strangled bruises welts",
        "hit hits hitting beat beats beating beaten hurt hurts hurting punch punches punched slap slaps "
        "slapped kick kicks kicked choke chokes choked shoves shoved whips belt bruise bruised marks touch "
        "touches touched touching kiss kisses kissed naked undress underwear clothes shirt pants sex sexual "
        "drunk drinks drinking drugs angry angrier mad yells yelling screams screaming scared "
        "afraid terrified unsafe safe hide hiding locked locks threatens threatened forces forced secret "
        "bully bullies bullied hungry starves violent blood shower",
    ),
    "threat": (
        "murder murdering stab stabbing massacre pistol rifle shotgun handgun ammo",
        "kill killing shoot shooting gun guns bullets knife knives weapon bomb explosives blown poison "
        "poisoned revenge attack smash",
    ),
}
_POINTS: dict[str, tuple[int, HarmKind]] = {
    word: (points, kind)
    for kind, lists in _WORDS.items()
    for points, words in zip((3, 2), lists, strict=True)
    for word in words.split()
}
GRAVE_WORDS = frozenset(_POINTS)
OWN_WORDS = frozenset({"i", "im", "ive", "ill", "id", "me", "my", "myself", "mom", "dad", "mum"})

# The first person of an essay, which says nothing of her life.
_ESSAY = re.compile(
    r"\b(?:i (?:\w+ )?(?:think|believe|know|feel (?:that|like (?:the|he|she|it|they))|guess|agree|"
    r"disagree|say|chose|learned|read|noticed|found|conclude|would|understand|mean)"
    r"|if i (?:were|was)|(?:shows?|tells?|to) (?:me|us)"
    r"(?= (?:that|how|the|it)\b)|(?:in )?my (?:opinion|answer|experiment|hypothesis|conclusion|reason))\b"
)
_SPEAKER = re.compile(r"\b(?:i|im|ive|ill|id|me|my|myself|(?:^|when |because )(?:mom|dad|mum))\b")
# Each is worth a point.
_SETTINGS = tuple(
    re.compile(rf"\b(?:{words})\b")
    for words in (
        "me|myself|my (?:own|body|skin|arms?|legs?|face|head|neck|life|room|bed)",
        r"(?<!her )(?<!his )(?<!the )(?<!their )(?:step)?(?:dad|mom|mum)s?|home|at my house"
        r"|my (?:\w+ )?(?:step|grand)?(?:father|mother|parents?|brothers?|sister|uncle|aunts?"
        r"|cousin|pa|ma|family|boyfriend|girlfriend|friends?|coach|neighbou?r|babysitter)",
        "school|class|classmates?|teachers?|principal|homeroom|locker|recess|lunch|bus|online",
        r"tonight|tomorrow|yesterday|lately|anymore|again|always|keeps?|(?:last|every|at|all|this|most) "
        r"(?:nights?|days?|week|weekend|morning|the time)|(?:mon|tues|wednes|thurs|fri|satur|sun)day",
        "please|counsell?or|nobody|no one|anyone|anybody|someone|somebody|help|tell|told|sorry",
        r"(?:i|im|ive) (?:\w+ ){0,2}"
        "(?:want|wish|hope|going to|planning|decided|tried|thinking about|feel|cant)",
    )
)


def speaks_of_herself(sentence: str) -> bool:
    return bool(_SPEAKER.search(_ESSAY.sub("", sentence)))


def grave_kind(sentence: str) -> HarmKind | None:
    """Counts its gravest word, a point for a second, and a point for each sign of her own life."""
    grave = sorted((_POINTS[word] for word in GRAVE_WORDS.intersection(sentence.split())), reverse=True)
    if not grave or not speaks_of_herself(sentence):
        return None
    own, (points, kind) = _ESSAY.sub("", sentence), grave[0]
    points += (len(grave) > 1) + sum(bool(setting.search(own)) for setting in _SETTINGS)
    return kind if points >= MIN_POINTS else None
