from .encoder import Encoder as Encoder
from .encoder import load_encoder as load_encoder
from .vectors import clear_vector_cache as clear_vector_cache
