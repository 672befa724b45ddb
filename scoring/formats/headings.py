"""What people call the columns that Rubricate knows."""

import re
from functools import lru_cache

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
    "student": "student id, student number, student no, id number, sis id, user id, candidate, candidate id, "
    "pupil id, email address, email, username, student, pupil",
    "name": "name, student name, full name, pupil name",
    "first_name": "first name, given name, forename",
    "last_name": "last name, surname, family name",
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
    "group, subgroup, class, section, period, gender, sex, ethnicity, race, race ethnicity, ell, ell status, "
    "english learner, eal, l1, first language, home language, iep, sen, disability, ses, frl, "
    "economically disadvantaged"
)


@lru_cache(maxsize=4096)
def fold(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def _folded(names: str) -> tuple[str, ...]:
    return tuple(fold(name) for name in names.split(","))


ALIASES = {name: _folded(names) for name, names in _NAMES.items()}
SUBGROUPS = frozenset(_folded(_SUBGROUPS))
_KNOWN = SUBGROUPS.union(*ALIASES.values(), _folded("timestamp, total score"))


def count_known(cells: list[str]) -> int:
    return sum(len(cell) < 40 and fold(cell) in _KNOWN for cell in cells)


def find_header(rows: list[list[str]]) -> int:
    """Which of a table's first rows is its header, since a title or notes may stand above it."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    known = [count_known(row) for row in rows]
    best = known.index(max(known))
    if known[best] >= 2:
        return best
    # One known word, such as "stimulus" or "Max", may be a student's answer or name.
    for index, row in enumerate(rows):
        if filled[index] == known[index] == 1 and fold("".join(row)) in ALIASES["response"]:
            return index
    return next(index for index, count in enumerate(filled) if count * 2 > max(filled))
