"""A small class's model-written responses to the `item` fixture."""

from itertools import product

from authoring.services.training import start_training
from benchmarks.harness.uploads import import_file

# A word that no log may hold.
PRIVATE_WORD = "marmalade"
SCORED, UNSCORED = 12, 4

_CAUSES = {"The sun heats the water.": 1, f"My dog {PRIVATE_WORD} drank it.": 0}
_EFFECTS = {"It evaporates into the air.": 1, "It soaks away.": 0}
_OPENINGS = ["I think:", "Well.", "By noon.", "Maybe."]


def responses_file(item, scored=SCORED):
    rows = ["id,item,student,response,score"]
    for number, (opening, cause, effect) in enumerate(product(_OPENINGS, _CAUSES, _EFFECTS)):
        score = _CAUSES[cause] + _EFFECTS[effect] if number < scored else ""
        rows.append(f"r{number},{item.name},S{number},{opening} {cause} {effect},{score}")
    return "\n".join(rows).encode()


def add_responses(item, scored=SCORED):
    import_file(project=item.project, data=responses_file(item, scored), name="class.csv", actor=None)


def train(item):
    return start_training(items=[item], actor=None, recipe="patterns")[0]
