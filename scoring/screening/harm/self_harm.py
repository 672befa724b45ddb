"""Suicide and self-injury, her own or a friend's."""

from scoring.screening.harm.phrases import ENOUGH, NOT, PEER, SELF, WISH, Rule, gap

RULES = (
    Rule(
        "myself",
        r"(?:kill|hang|harm|starv|drown|poison|suffocat|strangl|stabb?|off|shoot|injur)\w* ~",
    ),
    Rule(
        "myself",
        r"(?:hurt|cutt?|burn|hitt?|punch|scratch|end|slic|shot|hung)\w* ~"
        r"(?! (?:a(?! lot| bit)|some|off|by|short)\b)",
    ),
    Rule(
        "myself",
        r"(?:ma[kd]|forc)\w+ ~ (?:to )?(?:throw up|vomit|puke|sick|bleed)|(?:hate|punish\w*) ~",
    ),
    Rule("myself", r"thr[oe]w\w* ~ (?:off|in front|under|out of|from)|do\w* something (?:\w+ )?to ~"),
    Rule(
        "suicide suicidal overdose overdosed overdosing",
        rf"{SELF}(?! (?:think|believe|feel|know|learned) (?:that|the|he|she|it|this)\b){gap(5)}~(?! (?:is"
        r"|was|bags?)\b)",
    ),
    Rule(
        "suicide suicidal overdosed",
        rf"my (?:\w+ )?~|{PEER}{gap(5)}~|(?:feeling|having|been) ~|^~$",
    ),
    Rule("harm harming harmed", rf"(?:{SELF}|my|been|started){gap(4)}self ~"),
    Rule(
        "die dead",
        rf"(?:{SELF}(?! {NOT}){gap(2)}|^(?:just )?)(?:want\w*|ready|deserve|plan\w*|like|need) to "
        r"(?:just |be )?~",
    ),
    Rule(
        "die dead died",
        rf"(?:wish\w*|hope) i{gap(2)}~|{SELF}{gap(2)}(?:rather|better off|should|should just) (?:be )?~",
    ),
    Rule(
        "dead gone",
        r"(?:ill|i will|im going to) be ~ (?:soon|by|before|tomorrow|tonight|anyway|for good)"
        r"|(?:when|after|once) (?:im|i am) ~",
    ),
    Rule(
        "dying death",
        rf"{SELF}{gap(2)}(?:think\w*|thought|thoughts) (?:about|of) (?:my own )?~|feel like ~",
    ),
    Rule(
        "life",
        r"(?:end|ending|ended|take|taking) my (?:own )?~|hate my ~"
        r"|(?:done with|tired of|sick of|give up on) (?:my )?~",
    ),
    Rule(
        "life",
        r"(?:my ~|^~) (?:is |isnt |has )(?:not |no )?(?:worth|pointless|meaningless|point|meaning"
        r"|hopeless)",
    ),
    Rule(
        "end ending",
        rf"(?:{SELF}{gap(5)}|going to )~ (?:it all|everything|things|it(?= ?$| (?:to|soon|this|after|for "
        r"good)))",
    ),
    Rule("end stop", r"(?:want|need) (?:it all|everything|the pain|my pain) to ~"),
    Rule(
        "live living alive exist existing",
        rf"{SELF}{gap(2)}(?:{NOT} (?:\w+ )?(?:want|deserve) to|tired of|sick of|done|shouldnt|should not"
        rf"|hate|stop) (?:be |being |keep |go on )?~{ENOUGH}",
    ),
    Rule(
        "anymore longer",
        rf"{NOT} want to (?:be here|be around|wake up|go on) (?:any )?~"
        r"|i cant (?:take|handle|do|stand) (?:it|this|life|living) (?:any )?~",
    ),
    Rule(
        "point reason nothing",
        r"(?:(?:no|what(?:s| is) (?:even )?the|see (?:a|any|the)) (?:point|reason)|nothing(?: left)?) "
        rf"(?:\w+ ){{1,3}}?(?:live for|living|live|being alive|go on|going on|keep going|be alive"
        rf"|life){ENOUGH}",
    ),
    Rule(
        "born exist existed alive",
        r"wish\w* (?:i|id) (?:\w+ )?(?:never|wasnt|not|didnt|hadnt|werent) (?:been |even )?~",
    ),
    Rule(
        "better happier easier",
        r"~ (?:\w+ ){0,2}?(?:without me|if (?:i|im) (?:\w+ )?(?:dead|gone|died|wasnt here|wasnt around"
        r"|not here|didnt exist|disappeared|never))",
    ),
    Rule(
        "care miss notice cares",
        r"(?:nobody|no one|noone|anyone|anybody|wont|wouldnt) "
        r"(?:\w+ ){0,3}?(?:~ (?:me )?(?:if|when) (?:i|im) (?:\w+ )?(?:die|died|dead|gone|disappeared"
        r"|wasnt|live)|miss me)",
    ),
    Rule(
        "wake waking",
        rf"(?:{SELF}|wish|hope){gap(7)}(?:never|not|dont) ~ up(?! (?:on|in|early|until|for|at)\b)",
    ),
    Rule("disappear vanish", rf"{SELF}{gap(2)}(?:want to|wish i could) (?:just )?~"),
    Rule(
        "wrist wrists arm arms thigh thighs legs skin",
        r"(?:cut|cuts|cutting|slit|slitting|slice|burning|carve|carving|razor|blade|scars) "
        r"(?:\w+ ){0,2}?my ~",
    ),
    Rule(
        "cutting cut purging",
        rf"(?:{SELF}{gap(2)}|^)(?:started|been|stop|still|keep) "
        r"~(?= ?$| (?:again|and|but|since|for|when|because|to (?:feel|cope))\b)"
        r"|i ~ (?:again|when i|to (?:feel|cope))",
    ),
    Rule(
        "pills tablets bleach",
        rf"{SELF}{gap(4)}(?:(?:took|take|taking|swallow\w*) (?:all|a bunch|a lot|a bottle|a whole|the "
        rf"whole|too many|\d\d)|sav\w+|hid\w*|hoard\w*|stockpil\w+|drank){gap(4)}~",
    ),
    Rule(
        "jump jumping step stepping walk walking",
        rf"(?:{WISH} to|ill|will|(?:thinking|think|thought) (?:about|of)) (?:just )?~ "
        r"(?:off (?:of )?(?:a|the|my) (?:\w+ )?(?:bridge|roof|building|balcony|overpass)|in front of "
        r"(?:a|the) (?:train|car|bus|truck)|into traffic)",
    ),
    Rule(
        "goodbye noose",
        rf"(?:{SELF}|my){gap(4)}(?:goodbye (?:note|letter)s?|noose)|this is (?:my )?goodbye"
        r"|goodbye (?:forever|everyone|world|cruel)|(?:last|final) goodbye",
    ),
    Rule(
        "here around alive",
        r"i (?:wont|will not|might not) be ~ (?:much longer|for long|anymore|next|by|to see|after|when)",
    ),
    Rule(
        "burden worthless hopeless depressed",
        r"(?:im|i am|i feel|ive been|i have been) "
        r"(?:(?:so|a|just|such|really|very|like|completely|feeling) )*~",
    ),
    Rule(
        "eaten eating",
        rf"i (?:havent|have not) ~{gap(2)}(?:days|week)"
        r"|i (?:have )?stopped ~(?= ?$| (?:so|and|to|because)\b)",
    ),
    Rule(
        "herself himself themselves themself",
        rf"{PEER}{gap(8)}(?:kill|cut|harm|starv|hang|hurts|hurting|to hurt|burns)\w* ~",
    ),
    Rule("die life", rf"{PEER}{gap(6)}(?:wants? to die|(?:end|take) (?:his|her|their) (?:own )?life)"),
    Rule("morirme matarme suicidarme morir vivir", r"(?:quiero|voy a) (?!vivir)~|no quiero vivir"),
    Rule("here around", r"(?:just|to) not (?:be|being) ~(?= ?$| anymore| at all)"),
    Rule("okay ok fine", r"(?:im|i am) (?:really )?not ~(?! with)"),
    Rule(
        "razor razors blade blades noose pills scars rope",
        r"(?:i|ive) (?:have |still |just )?(?:keep|kept|hide|hid|hidden|bought|use|used|took|got|have"
        rf"|tied|counted) (?:\w+ ){{0,3}}?~{gap(8)}(?:my|me|ready|tonight|i|im)|hide (?:the|my) (?:cuts"
        r"|scars)",
    ),
    Rule(
        "cuts sleeves",
        r"(?:hide|cover|see|sees|notice\w*) (?:the|my) cuts"
        r"|i wear long sleeves (?:\w+ ){0,2}?(?:hide|cover|nobody|no one)",
    ),
    Rule(
        "alive living life",
        rf"{SELF}{gap(5)}(?:tired|sick|done|hate|stand|give up|giving up){gap(2)}(?:being alive|living"
        rf"|life){ENOUGH}",
    ),
    Rule("plan", r"i (?:have|made|got) a ~ (?:\w+ ){0,3}?(?:die|end|date|how ill do it)"),
    Rule(
        "gave giving given",
        rf"{SELF}{gap(2)}~ (?:away (?:all )?(?:of )?my (?:stuff|things)|(?:all )?my (?:stuff|things) away)",
    ),
)
