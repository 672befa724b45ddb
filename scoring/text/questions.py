"""What the wording of a question asks for."""

import re

ASKS_ORDER = re.compile(
    r"\border\b(?! to\b)|\b(?:sequence|rank|arrange|sort|respectively|ascending|descending|configuration)\b"
    r"|chronological|\bfrom (?:the )?(?:\w+est|first|most|least)\b.* to\b|starting (?:with|from)|\w+est first"
    r"|\b(?:\w+est|most|least|top|left|first|\w+side) to (?:\w+est|most|least|bottom|right|last|\w+side)\b",
    re.IGNORECASE,
)
"""Whether the entries of a list must come in the key's order."""

ABOUT_CODE = re.compile(
    r"\b(?:python|java(?:script)?|html|css|sql|php|excel|spreadsheet|regex|code|command|operator|syntax|keyword"
    r"|tag|prints?|output|shell|linux|git|extension|selector|program(?:ming)?|array|string)\b|\bC(?:\+\+|#)",
    re.IGNORECASE,
)
"""Whether punctuation in the key may be part of the answer."""
