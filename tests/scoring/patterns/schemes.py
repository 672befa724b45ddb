"""Short ways to build a scheme and ask what it finds."""

from scoring.items import Item, Response, Scale
from scoring.patterns.reading import Reader

SCALE = Scale(0, 3)


def item(rubric, prompt="", scale=SCALE, stimulus=""):
    return Item(id="item", scale=scale, prompt=prompt, rubric=rubric, stimulus=stimulus)


def responses(*scored):
    """From pairs of text and score."""
    return [
        Response(id=str(n), item="item", text=text, score=score) for n, (text, score) in enumerate(scored)
    ]


def read(scheme, *texts):
    reader = Reader(scheme)
    return reader.read(reader.corpus(texts))


def finds(scheme, text, idea=0):
    return bool(read(scheme, text).found[0, idea])


def alternatives(scheme, head):
    (word_class,) = (each for each in scheme.classes if each.head == head)
    return {alternative.text: alternative for alternative in word_class.alternatives}
