"""A header for cells that were copied from a spreadsheet without one, guessed from what each column holds."""

import re

_SAMPLE_ROWS = 200
_HIGHEST_SCORE = 10
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: [a-z]{3}\S*)?"
_DATE = r"\d{1,4}[/.-]\d\d?[/.-]\d{1,4}|(?:\d\d? [a-z]{3,9}|[a-z]{3,9} \d\d?,?) \d{4}"
# A column is of the first kind that most of its cells are, and is otherwise text.
_KINDS = {
    "email": re.compile(r"[^@\s]+@[^@\s]+"),
    "timestamp": re.compile(rf"(?i)(?:{_DATE})(?:,?[ t]{_CLOCK})?|{_CLOCK}"),
    "period": re.compile(r"(?i)(?:period|per\.?|pd|block|section|class) ?\w{1,3}|\d(?:st|nd|rd|th)(?: \w+)?"),
    "number": re.compile(r"[-+−]?[\d.,/ ]+%?"),
    "code": re.compile(r"(?=.*\d)[\w-]{2,20}"),
    "name": re.compile(r"[^\W\da-z][\w'’.,-]*(?: (?:[a-z]{1,3} ){0,2}[^\Wa-z][\w'’.,-]*){0,4}"),
}


def guess_header(rows: list[list[str]]) -> list[str]:
    """A column that could be several things gets a heading that means nothing, for the preview to settle."""
    width = max(map(len, rows[:_SAMPLE_ROWS]))
    columns = [
        [row[at].strip() if at < len(row) else "" for row in rows[:_SAMPLE_ROWS]] for at in range(width)
    ]
    kinds = list(map(_kind, columns))
    response = _response_column(columns, kinds)
    header = [kind if kind in ("email", "timestamp", "period") else "" for kind in kinds]
    header[response] = "response"
    before = [at for at in range(response) if not header[at] and kinds[at]]
    names = [at for at in before if kinds[at] in ("name", "text")]
    names = names or [at for at in range(response + 1, width) if kinds[at] == "name" and not before][:1]
    for at in before:
        if at not in names:
            header[at] = _heading_of_ids(columns[at], named=bool(names), taken=header)
    if len(names) > 1 and all(_is_one_word(columns[at]) for at in names[:1]):
        header[names[0]], header[names[1]] = "first name", "last name"
    elif names:
        header[names[0]] = "name" if {"student id", "email"} & set(header) else "student"
    if response + 1 < width and kinds[response + 1] == "number" and _are_scores(columns[response + 1]):
        header[response + 1] = "score"
    return [heading or f"column {at + 1}" for at, heading in enumerate(header)]


def _kind(cells: list[str]) -> str:
    filled = [cell for cell in cells if cell]
    if not filled:
        return ""
    most = (
        kind
        for kind, shape in _KINDS.items()
        if sum(map(bool, map(shape.fullmatch, filled))) * 2 > len(filled)
    )
    return next(most, "text")


def _response_column(columns: list[list[str]], kinds: list[str]) -> int:
    """The longest column of text. Without one, the answers are numbers or single words after the student."""
    lengths = [sum(map(len, cells)) for cells in columns]
    first = next((at for at, kind in enumerate(kinds) if kind in ("name", "text")), None)
    if first is not None and kinds[first] == "text":
        # Names in lower case look like text too, but they come first and differ from one another.
        brief = all(len(cell.split()) <= 2 for cell in columns[first])
        is_name = first == 0 and brief and len(set(columns[0])) == len(columns[0])
    else:
        is_name = first is not None
    others = [
        at for at, kind in enumerate(kinds) if kind and kind != "email" and not (is_name and at == first)
    ]
    later = [at for at in others if at > (first if is_name and first else 0)]
    for among, wanted in ((others, ("text",)), (later, ("name", "code", "number")), (later, tuple(_KINDS))):
        found = [at for at in among if kinds[at] in wanted]
        if len(found) > 1 and kinds[found[0]] == "name" and not _are_scores(columns[found[-1]]):
            del found[0]  # It is the surname.
        if found:
            return max(found, key=lambda at: (lengths[at], at))
    return first or 0


def _heading_of_ids(cells: list[str], *, named: bool, taken: list[str]) -> str:
    """Numbers or codes before the responses: row numbers, students' ids, or classes."""
    if cells == [str(at + 1) for at in range(len(cells))]:
        return "id"
    is_short = max(map(len, cells)) < 3
    if is_short and (named or len(set(cells)) * 2 <= len(cells) or "student" in taken):
        return "period"
    if {"student", "student id"} & set(taken):
        return ""
    return "student id" if named else "student"


def _is_one_word(cells: list[str]) -> bool:
    return sum(" " in cell for cell in cells) * 2 < len(cells)


def _are_scores(cells: list[str]) -> bool:
    """Small numbers alone may be class periods. Scores have a zero, a blank, a half or an 'out of' too."""
    small = all(int(match[0]) <= _HIGHEST_SCORE for cell in cells if (match := re.match(r"\d{1,9}", cell)))
    return small and any(not re.fullmatch(r"[1-9]\d*", cell) for cell in cells)
