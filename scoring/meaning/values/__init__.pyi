from .gate import value_key as value_key
