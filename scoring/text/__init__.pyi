from .tfidf import TfidfVectors as TfidfVectors
from .tokens import Span as Span
from .tokens import tokenize as tokenize
from .vectors import clear_vector_cache as clear_vector_cache
