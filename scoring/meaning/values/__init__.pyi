from .key import ValueKey as ValueKey
from .key import value_key as value_key
