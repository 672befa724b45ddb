"""Model-written pairs with made-up ratings, in the shape of the paper's corpus."""

from itertools import product

_HUNTERS = ("fox", "wolf", "lion", "hawk")
_PREY = ("rabbit", "goat", "duck")


def rated_pairs():
    """Rows of a source, a response, and its quality, semantic, lexical and syntactic ratings."""
    for hunter, prey in product(_HUNTERS, _PREY):
        source = f"The {hunter} caught the {prey} near the river."
        yield source, f"Beside a stream, a {prey} was captured by a {hunter}.", 6, 6, 3, 1
        yield source, source, 3, 6, 6, 6
        yield source, f"The {prey} caught the {hunter} near the river.", 1, 2, 6, 6
        yield source, f"There was a {hunter}.", 2, 2, 2, 2
