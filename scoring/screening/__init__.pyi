from .kinds import LABELS as LABELS
