from msgspec import Struct
class Adaptation(Struct, frozen=True):
    pass
