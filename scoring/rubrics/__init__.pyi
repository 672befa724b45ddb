from .parsed import PART_NAMES as PART_NAMES
from .parsed import ChosenPart as ChosenPart
from .parser import parse_rubric as parse_rubric
