from .gate import value_key as value_key
from .key import ValueKey as ValueKey
