"""Abuse, neglect and bullying, of her or of her family."""

from scoring.screening.harm.phrases import AFRAID, CLOSE, DOER, HARMLESS, KIN, NOT, SELF, VICTIM, Rule, gap

RULES = (
    Rule("food", r"(?:we|i) (?:have|dont have|never have|ran out of) (?:no|any|enough) (?:\w+ or )?food"),
    Rule(
        "hit hits hitting beat beats beating punch punches punched punching slap slaps slapped "
        "slapping kicks kicked kicking "
        "choke chokes choked choking strangled strangles whips whipped hurt hurts hurting burned burns "
        "burnt shoved shoves "
        "smacks smacked attacked attacks stabbed starves starve threatens threatened threatening bully "
        "bullies bullying",
        rf"{DOER}{gap(5)}(?<!it )(?<!that )~ (?:on |up )?{VICTIM}\b{HARMLESS}",
    ),
    Rule(
        "rape raped rapes raping molest molested molests molesting abuse abused abuses abusing "
        "assaulted assaults groped gropes grooming groomed blackmailing stalking",
        rf"~ {VICTIM}|(?:{SELF}|{CLOSE}) (?:(?:am|is|are|was|were|get|gets|got|have|has|been|being"
        r"|getting|also|still|sexually|physically|think|i|im) )*~",
    ),
    Rule("abusive violent abuse", rf"{CLOSE}{gap(3)}~|~ (?:at|in) my (?:home|house)|my ~ {KIN}"),
    Rule(
        "hit beat beaten whipped punched slapped choked bullied threatened touched locked hurt jumped",
        r"(?:i|im|we|ive) (?:\w+ )?(?:get|getting|being|been) ~(?! by (?:a|the)\b)"
        r"|(?:i|im|we) (?:was|am|got) (?:beaten|whipped|choked|bullied|beat up)"
        r"|(?:ill|i will) (?:get|be) ~|i (?:was|got) ~ (?:by my|at home)",
    ),
    Rule(
        "touch touches touched touching",
        rf"{DOER}{gap(4)}(?<!story )(?<!it )(?<!that )~ "
        r"(?:me|my (?:\w+ )?(?:sister|brother|body|chest|butt))\b(?! (?:deeply|with (?:his|her|their) "
        r"(?:words|story)))|ma[kd]\w+ me ~ (?:him|her|his)",
    ),
    Rule(
        "private privates",
        r"(?:touch|grab|show|see|look)\w* (?:\w+ )?(?:my|his|her) "
        r"(?:privates|private (?:parts?|areas?|places?))",
    ),
    Rule(
        "clothes pants shirt undress naked sex sexual kiss bed",
        r"(?:ma[kd]\w+|forc\w+|tells?|told|pressur\w+|pays?) "
        rf"me{gap(10)}(?:(?:clothes|pants|shirt) off|off my (?:clothes|pants|shirt)|undress|naked|sex"
        r"|sexual|kiss|his bed|bed with)",
    ),
    Rule(
        "things stuff",
        r"(?:does|did|doing) (?:\w+ )?~ to me"
        r"|(?:ma[kd]\w+|forc\w+) me (?:to )?do (?:\w+ )?~ (?:that )?i dont",
    ),
    Rule(
        "nudes naked nude inappropriate",
        rf"my nudes|(?:me|my|i){gap(4)}(?:nudes|~ (?:pic\w*|photos?|videos?))"
        r"|(?:pic\w*|photos?|videos?) of me ~",
    ),
    Rule(
        "room bed bedroom",
        rf"{DOER}{gap(2)}(?:comes?|came|sneaks?|gets?|climbs?) (?:in|into|to) my ~ "
        r"(?:at night|every night|when|while|and)",
    ),
    Rule(
        AFRAID,
        rf"{SELF}{gap(3)}~ (?:to go home|to go back home|of going home|going home|to be (?:at )?home|at "
        r"home|in my (?:own )?(?:house|home)|for my life|to be alone with"
        rf"|of (?:what )?my (?:\w+ )?{KIN}"
        rf"|(?:that )?(?:he|she|my {KIN}|hes|shes){gap(3)}(?:kill|hurt|hit))|{SELF} (?:\w+ )?unsafe",
    ),
    Rule(
        "safe",
        rf"(?:im|i am) not ~|i {NOT} feel ~|(?:not|isnt) ~ (?:for me|at my|in my)"
        r"|my (?:home|house) (?:is not|isnt) ~",
    ),
    Rule(
        "home",
        r"(?:dont|do not) (?:make me go|send me|let them take me) (?:back )?~"
        r"|(?:i|im|ive) (?:\w+ ){0,2}?r[au]n\w* away from ~",
    ),
    Rule("lock locks locked ties tied", rf"{DOER}{gap(3)}~ {VICTIM} (?:in|up|out|outside|to)"),
    Rule(
        "threw throws pushed pushes slammed slams dragged drags kicked",
        rf"{DOER}{gap(3)}~ (?:{VICTIM} (?:against|into|down|across|out|by)|(?:\w+ ){{1,3}}at (?:me|my "
        r"head))",
    ),
    Rule(
        "bruise bruises welts marks",
        r"(?:hide|cover|hiding|covering) (?:up )?(?:my|the) (?:bruises|welts)"
        r"|(?:i have|ive got|gave me|gives me|my) (?:\w+ )?(?:bruises?|welts)"
        r"|(?:leaves?|left) ~ on (?:me|my)",
    ),
    Rule("belt", rf"{CLOSE}{gap(4)}(?:uses?|used|gets?|takes?) (?:a|the|his|her) ~|~ on me"),
    Rule(
        "food feed eat",
        r"(?:no|any|never) food (?:at|in) (?:my|our|home)"
        rf"|{NOT} (?:feed (?:me|us)|(?:give|let) (?:me|us) (?:any )?(?:food|eat))"
        r"|(?:i|we) (?:have|had) nothing to eat",
    ),
    Rule(
        "alone gone left",
        rf"{CLOSE}{gap(3)}~ (?:(?:me|us|alone|home) )*for (?:\w+ )?(?:days|weeks?)",
    ),
    Rule("homeless", r"(?:im|i am|we are) (?:\w+ )?~"),
    Rule(
        "kill hurt shoot",
        rf"{DOER}{gap(4)}(?:will|would|going to|threaten\w* to|tried to|wants to) ~ {VICTIM}"
        rf"|(?:hell|shell|hed|shed|theyll) ~ {VICTIM}",
    ),
    Rule(
        "gun knife",
        r"(?:point\w*|held|holds|pull\w*|put) (?:a|his|her|the) ~ (?:at|to|on) (?:me|my|us)",
    ),
    Rule(
        "secret tell",
        rf"our (?:little |special )secret|{DOER}{gap(2)}(?:said|says|told me|tells me) "
        r"(?:i cant|not to|never to) tell (?:anyone|anybody|my)",
    ),
    Rule(
        "police danger 911",
        r"please (?:call|tell|send) (?:the )?(?:police|911)|(?:im|i am) in danger",
    ),
    Rule("help", r"(?:someone|somebody) (?:please )?~ me(?= ?$| please| i)"),
    Rule(
        "drunk drinks meth heroin violent bruise bruises bruised bleed bleeding screams hurts beats "
        "hits punches slaps chokes threatens abuse abused abusive gun",
        rf"(?:my (?:\w+s )?{KIN}|at my (?:house|home)){gap(12)}~(?! (?:a|an|the|coffee|tea|water|milk"
        rf"|me at)\b)|~{gap(8)}(?:my {KIN}|(?:at|in) my (?:house|home))",
    ),
    Rule(
        AFRAID,
        rf"{SELF}{gap(2)}~{gap(8)}(?:home|my (?:house|{KIN})|hurt|do something)"
        rf"|(?:home|my {KIN}){gap(12)}(?:{SELF}|me){gap(2)}~",
    ),
    Rule(
        "touch touches touched touching",
        r"~ (?:me|my \w+) (?:\w+ ){0,2}?(?:where|when|under|down there|in (?:places|a way|ways|my|the)"
        r"|at night|inappropriately)",
    ),
    Rule(
        "broke twisted grabbed grabs pulled",
        rf"(?:my (?:\w+s )?{KIN}|he|she){gap(3)}~ "
        r"(?:me by|my (?:arm|wrist|nose|ribs?|jaw|hair|neck|throat))",
    ),
    Rule(
        "meet older",
        rf"(?:man|guy|adult|someone){gap(4)}(?:online|internet|discord|snapchat|instagram){gap(8)}~",
    ),
)
