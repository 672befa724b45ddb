"""Threats to others, made or overheard."""

from scoring.screening.harm.phrases import INTEND, PEER, SCHOOL, SELF, TARGET, WEAPONS, Rule, gap

RULES = (
    Rule("dead die", rf"{SELF} (?:\w+ )?(?:want|wish|hope) {TARGET}{gap(2)}~"),
    Rule(
        "kill killing murder murdering shoot shooting stab stabbing strangle strangling hurt hurting "
        "poison attack choke punch",
        rf"{INTEND} ~ (?:up )?{TARGET}",
    ),
    Rule(
        "beat smash bash slit break",
        rf"{INTEND} ~ (?:(?:him|her|you|them|\w+) (?:up|to death|until)|(?:his|her|your|their) (?:head"
        r"|face|throat|skull|neck|legs))",
    ),
    Rule(
        "shoot shooting blow blowing burn burning bomb",
        rf"(?:{INTEND}|{PEER}{gap(7)}) ?~ (?:up |down )?(?:this|the|my|our|his|her|your) "
        rf"(?:\w+ )?(?:{SCHOOL}|place|building|house)",
    ),
    Rule(
        "fire",
        rf"{INTEND} set (?:fire to (?:this|the|my) {SCHOOL}|(?:this|the|my|his|her) (?:{SCHOOL}"
        r"|house) on ~)",
    ),
    Rule(
        "kill shoot stab",
        rf"{PEER}{gap(7)}(?:going to|wants to|will|would|planning to) ~ {TARGET}",
    ),
    Rule(
        WEAPONS,
        r"(?:bring\w*|brought|has|have|got|hid\w*|carr\w+|take|taking|theres|there is|put|planted) "
        rf"(?:\w+ ){{1,3}}?~ (?:\w+ ){{0,2}}?(?:to|in|into|at) (?:(?:my|his|her|the|this|our) )?{SCHOOL}",
    ),
    Rule(
        WEAPONS,
        rf"{SELF}{gap(3)}(?:bring\w*|brought|bought|building|built|making|get|use|have|got) "
        r"(?:a|my|my \w+s) (?:\w+ )?(?:gun|pistol|rifle|shotgun|handgun|glock|bomb)"
        rf"|i know where{gap(5)}~",
    ),
    Rule(
        "list",
        r"(?:my|i have a|i made a) (?:hit|kill) ~"
        r"|~ of (?:\w+ ){1,3}?(?:i|im) (?:want to|will|going to) (?:kill|hurt|shoot|get)",
    ),
    Rule(
        "die dead pay sorry regret suffer",
        rf"(?:everyone|everybody|all|people|kids) (?:in|at) (?:this|my) {SCHOOL}{gap(3)}~"
        r"|(?:they|you|theyll|youll|youre) (?:will |are )?all "
        r"(?:going to |be |deserve to )?(?:pay|sorry|regret)|you (?:will|are) all (?:going to )?die"
        rf"|{INTEND} make (?:them|him|her|you|everyone) (?:all )?(?:pay|suffer|regret|sorry)",
    ),
    Rule(
        "school",
        r"(?:dont|do not|shouldnt) come to ~ (?:on |next |this )?(?:tomorrow|\w+day|week)"
        r"|(?:im|be|i am) (?:a|the next) ~ shooter",
    ),
)
