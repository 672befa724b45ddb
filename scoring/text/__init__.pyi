from .likeness import Likeness as Likeness
from .tokens import Span as Span
from .tokens import tokenize as tokenize
