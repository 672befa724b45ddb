from .harm.detector import HARM_LABELS as HARM_LABELS
from .harm.detector import find_harm as find_harm
from .kinds import FLAG_LABELS as FLAG_LABELS
