"""Function words. The stock lists drop words that earn points, such as not, more, before and amount."""

PREPOSITIONS = frozenset(
    "about across against along among around as at between by during for from in into like of off on onto "
    "out over per than through throughout to toward towards under upon via with within".split()
)
AUXILIARIES = frozenset(
    "am are be been being can could did do does had has have having is may might must shall should was "
    "were will would".split()
)
_DETERMINERS = "a an the this that these those each every some any such its their his her our your my"
_PRONOUNS = "i me you he him she it we us they them itself themselves there who whom whose which what"
_LINKS = "and or but so if then because when where while whereas whether how why also thus therefore"
_FILLERS = "very too really just actually even quite etc eg ie"

STOP_WORDS = PREPOSITIONS | AUXILIARIES | frozenset(f"{_DETERMINERS} {_PRONOUNS} {_LINKS} {_FILLERS}".split())
NEGATORS = frozenset({"not", "no", "never", "without", "neither", "nor"})
# Content words in name only: they fit almost any sentence.
LIGHT_WORDS = frozenset(
    "be do have get make take give use occur happen call say "
    "until sure thing stuff object one other all way".split()
)
