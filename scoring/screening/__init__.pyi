from .kinds import FLAG_LABELS as FLAG_LABELS
