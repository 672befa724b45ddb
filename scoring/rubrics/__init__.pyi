from .parsed import CHOSEN_PARTS as CHOSEN_PARTS
from .parsed import ChosenPart as ChosenPart
from .parsed import ParsedRubric as ParsedRubric
from .parsed import Part as Part
from .parser import parse_rubric as parse_rubric
