from .tfidf import TfidfVectors as TfidfVectors
from .tokens import Span as Span
from .tokens import tokenize as tokenize
