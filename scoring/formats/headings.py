"""What people call the columns that Rubricate knows."""

import re
from functools import lru_cache

_SCHOOL_ID = (
    "student id, student number, student no, id number, sis id, sis user id, school id, candidate id, "
    "candidate number, pupil id, student id number"
)
_LMS_ID = "user id, canvas id, canvas user id, lms id"
_EMAIL = (
    "email address, email, student email, school email, school email address, e-mail-adresse, "
    "adresse de courriel, dirección de correo"
)
_USERNAME = "username, login, login id, sis login id"
_SECTION = "section, section names, section name, class, period, class period, homeroom, group, groups"

# Likeliest first: where a table has two of a kind, the earlier name wins.
_NAMES = {
    "id": "id, response id, answer id, pair id, essay id, submission id",
    "item": "item, item id, item name, essay set, question id, question number, question no, prompt id, task",
    "response": "response, responses, response text, student response, student answer, answer, answers, "
    "answer text, essay text, essay, clean utterance, utterance, paraphrase, sentence 2, text, antwort, "
    "réponse, respuesta",
    "score": "score, score 1, human score, first score, rater 1, rater 1 score, paraphrase quality, grade, "
    "mark, marks, points, scores, rating, teacher score",
    "score2": "score 2, human score 2, second score, rater 2, rater 2 score, second rater, grade 2, mark 2",
    "school_id": _SCHOOL_ID,
    "lms_id": _LMS_ID,
    "email": _EMAIL,
    "username": _USERNAME,
    "student": f"{_SCHOOL_ID}, {_LMS_ID}, {_EMAIL}, {_USERNAME}, student, pupil, candidate, learner",
    "name": "name, student name, full name, pupil name, student's name, first and last name, name 2, "
    "first name and last name, first name and surname, name and surname, learner name, candidate name",
    "first_name": "first name, given name, forename, student first name",
    "last_name": "last name, surname, family name, student last name",
    "section": _SECTION,
    "unit": "unit, topic, assignment",
    "prompt": "prompt, question, question text",
    "stimulus": "stimulus, passage, reading passage, source, source text",
    "rubric": "rubric, model answer, reference answer, right answer, correct answer, mark scheme, answer key",
    "min_score": "min score, minimum score, lowest score, min, minimum",
    "max_score": "max score, maximum score, highest score, max, maximum, points possible, max points, out of",
    "step": "step, score step, increment",
    "kind": "kind, item kind",
    "source": "source, source text, clean target sentence, target sentence, original, sentence 1",
    "word": "word, head word",
    "alternative": "alternative, synonym",
    "decision": "decision",
}
_SUBGROUPS = (
    f"{_SECTION}, subgroup, gender, sex, ethnicity, race, race ethnicity, ell, ell status, "
    "english learner, eal, l1, first language, home language, iep, sen, disability, ses, frl, "
    "economically disadvantaged"
)


@lru_cache(maxsize=4096)
def fold_heading(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def _folded(names: str) -> tuple[str, ...]:
    return tuple(fold_heading(name) for name in names.split(","))


ALIASES = {name: _folded(names) for name, names in _NAMES.items()}
SUBGROUPS = frozenset(_folded(_SUBGROUPS))
_KNOWN = SUBGROUPS.union(*ALIASES.values(), _folded("timestamp, total score"))


_PERSONAL = SUBGROUPS.union(*(ALIASES[name] for name in ("student", "name", "first_name", "last_name")))
# How a form asks for them: "What is your name?", "Which class are you in?", "Name (first and last)".
_ASKS_WHO = re.compile(
    r"(?:please )?(?:(?:what is|what['’]s|enter|type|write|select|choose|give)(?: in| down)? )?your "
    r"(.+?)(?:,? (?:here|below|please))?\W*(?:\(.*)?"
    r"|(?:what|which) (.+) are you in\W*"
    r"|([^(]*name)\W*\(.*(?:first|last|full|surname).*"
)
_LONGEST_KNOWN = 70


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """A folded heading. A form's question about the student becomes the name of what it asks for."""
    asks = (
        _ASKS_WHO.fullmatch(" ".join(heading.casefold().split())) if len(heading) < _LONGEST_KNOWN else None
    )
    asked = fold_heading(asks[asks.lastindex or 0]) if asks else ""
    return asked if asked in _PERSONAL else fold_heading(heading)


def aliases_of(*names: str) -> list[str]:
    """The folded headings that these columns may have, likeliest first."""
    return [alias for name in names for alias in ALIASES.get(name, (fold_heading(name),))]


def is_personal(heading: str) -> bool:
    """Whether a heading asks who the student is."""
    return heading_key(heading) in _PERSONAL


def count_known_headings(cells: list[str]) -> int:
    return sum(len(cell) < _LONGEST_KNOWN and heading_key(cell) in _KNOWN for cell in cells)


def find_header(rows: list[list[str]]) -> int:
    """Which of a table's first rows is its header, since a title or notes may stand above it."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    known = [count_known_headings(row) for row in rows]
    best = known.index(max(known))
    if known[best] >= 2:
        return best
    # One known word, such as "stimulus" or "Max", may be a student's answer or name.
    for index, row in enumerate(rows):
        if filled[index] == known[index] == 1 and fold_heading("".join(row)) in ALIASES["response"]:
            return index
    return next(index for index, count in enumerate(filled) if count * 2 > max(filled))
