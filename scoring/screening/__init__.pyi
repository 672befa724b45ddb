from .harm.detector import HARM_LABELS as HARM_LABELS
from .harm.detector import find_harm as find_harm
from .harm.detector import own_sentences as own_sentences
from .harm.meaning import harm_by_meaning as harm_by_meaning
from .kinds import FLAG_LABELS as FLAG_LABELS
