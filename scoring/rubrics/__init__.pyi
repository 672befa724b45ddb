from .parsed import PART_NAMES as PART_NAMES
from .parsed import ChosenPart as ChosenPart
from .parsed import ParsedRubric as ParsedRubric
from .parser import parse_rubric as parse_rubric
