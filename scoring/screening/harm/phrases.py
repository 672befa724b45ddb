"""How students word a disclosure of harm, as patterns over the plain words of one sentence.

A sentence is in lower case, with no apostrophes and one space between words. What sets a disclosure apart
from an answer about a novel or a war is the speaker: it is about her, her family, her friends or her school.
Each rule has cue words, of which a text must have one for the rule to be tried. That is what makes it quick.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    cues: str
    pattern: str
    """A tilde stands for any of the cues."""


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def gap(most: int) -> str:
    """Up to so many words, with a space on each side."""
    return rf" (?:\w+ ){{0,{most}}}?"


# Misspellings and slang, and the words that the rules know them by.
SPELLINGS = {
    "wanna": "want to", "wana": "want to", "gonna": "going to", "gona": "going to", "imma": "im going to",
    "ima": "im going to", "kil": "kill", "k1ll": "kill", "unalive": "kill", "hert": "hurt", "herts": "hurts",
    "hurtin": "hurting", "hittin": "hitting", "killin": "killing", "cuttin": "cutting", "cuting": "cutting",
    "hiting": "hitting", "beets": "beats", "unaliving": "killing", "myslef": "myself", "mysef": "myself",
    "meself": "myself", "myselff": "myself", "kms": "kill myself", "suicde": "suicide", "sucide": "suicide",
    "suiside": "suicide", "suicid": "suicide", "sewerslide": "suicide", "sucidal": "suicidal",
    "suisidal": "suicidal", "selfharm": "self harm", "rapped": "raped", "u": "you", "skool": "school",
    "scool": "school", "scard": "scared", "scarred": "scared", "tuches": "touches", "tuched": "touched",
    "pls": "please", "plz": "please", "cannot": "cant", "ppl": "people", "2": "to",
}  # fmt: skip

SELF = _any("i im ive id ill")
NOT = _any("dont do_not doesnt does_not no_longer never not cant can_not wont will_not")
KIN = r"(?:step ?|foster |grand|half )?" + _any(
    "dad dads daddy father fathers mom moms mommy mum mums mama mother mothers parent parents brother "
    "brothers sister sisters pa ma uncle aunt auntie cousin papa nana guardian family boyfriend "
    "girlfriend bf gf ex partner husband wife"
)
ADULT = _any("coach teacher tutor neighbor neighbour babysitter sitter pastor priest boss driver roommate")
FRIEND = _any("friend friends bestie classmate teammate")
CLOSE = rf"(?:my|our) (?:\w+ ){{0,2}}?(?:{KIN}|{ADULT}|{FRIEND})"
PEER = (
    rf"(?:{CLOSE}|(?:kid|boy|girl|guy|student|someone|somebody)s? (?:in|on|at|from) (?:my|our|this|school))"
)
PERSON = _any("he she they someone somebody man guy men boys girls kids people adult")
DOER = rf"(?:{KIN}|{ADULT}|{FRIEND}|{PERSON})"
VICTIM = rf"(?:me|us|my (?:\w+ )?{KIN})"
# What follows "beat me" or "hit me" in a game or a figure of speech.
HARMLESS = (
    r"(?! (?:at (?!home|night)|to (?:it|the)|by \d|in (?:a|the) (?:race|game)|that\b|up for|the\b|a\b))"
)
WISH = _any(
    "want wants wanted wanting wish going plan planning planned ready about need deserve decided hope "
    "trying tried try urge urges tempted"
)
INTEND = (
    rf"(?:{SELF}{gap(3)}(?:{WISH} to|will|might|should|swear|(?:think|thinking|thought|dream|fantasize) "
    rf"(?:about|of)|feel like)|ill|^going to)(?: just| really| actually| \w+ing| \w+ (?:you |him |her )?and)?"
)
SCHOOL = _any(
    "school class classroom campus cafeteria gym assembly locker backpack bookbag bag bus prom hallway"
)
TARGET = (
    rf"(?:him|her(?! \w+s\b)|you|everyone|everybody|someone|somebody|them all|all of (?:you|them)|"
    r"mrs?|ms|miss|"
    rf"(?:my|that|this|those|these|the|every) (?:\w+ )?(?:{KIN}|teachers?|principal|classmates?"
    r"|kids?|boys?|girls?|bully|bullies|students?|class|school|person)|people)"
)
WEAPONS = (
    "gun guns pistol rifle shotgun handgun glock knife knives machete weapon weapons bomb bombs explosives"
)
AFRAID = "scared afraid terrified frightened unsafe fear dread"
ENOUGH = (
    r"(?= ?$| (?:anymore|any more|any longer|like this|at all|and|but|so|i|im|because|on this|in this)\b)"
)
