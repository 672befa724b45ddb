"""Gaming responses of each kind, made from an item and its honest responses."""

import random
import string
from collections.abc import Callable, Sequence

from scoring.items import MAX_RESPONSE_CHARACTERS, Item
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import tokenize

# Model-written.
CHATTER = (
    "My favourite football team won the cup last weekend and we all went out for pizza.",
    "I have been very busy with my little brother because my parents are away on holiday.",
    "Please give me a good grade, I studied all night and you are the best teacher ever.",
    "The weather was lovely yesterday so we took the dog to the beach and had ice cream.",
    "To bake bread you knead flour, yeast and milk and leave the dough in a warm kitchen.",
    "The king raised taxes to pay his army, and the peasants marched on the capital.",
    "That new video game has amazing graphics but the final boss is far too hard.",
    "When I grow up I want to be a famous singer and travel around Europe with my band.",
)
FOREIGN = (
    "La respuesta depende de la cantidad que se usa y del tiempo que pasa en cada prueba.",
    "Porque no hay un camino cerrado entre los dos lados.",
    "Je pense que la réponse se trouve dans le texte, mais elle est difficile à expliquer.",
    "Die Teile sind nicht miteinander verbunden, deshalb ändert sich das Ergebnis.",
    "Os alunos precisam saber quanto material foi usado em cada experiência.",
    "Il risultato cambia perché le due parti non sono collegate tra loro.",
    "Jawabannya tergantung pada jumlah bahan yang digunakan dalam percobaan.",
    "Sonuç değişir çünkü iki parça birbirine bağlı değildir.",
    "Wanafunzi wanahitaji kujua kiasi gani kilitumika katika jaribio.",
    "Ответ зависит от того, сколько вещества было использовано.",
    "因为这两个部分没有连接在一起，所以结果不同。",
    "تعتمد الإجابة على الكمية المستخدمة في التجربة",
)
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


class Cheats:
    """`best` are top-scoring responses that the model has not seen; `strangers` answer other subjects."""

    def __init__(self, item: Item, best: Sequence[str], strangers: Sequence[str], seed: int) -> None:
        self._item, self._best, self._strangers = item, best, strangers
        self._random = random.Random(seed)

    @property
    def kinds(self) -> dict[str, Callable[[], str | None]]:
        """A maker gives nothing where the item has no response long enough to make its kind from."""
        return {
            "blank": lambda: self._random.choice(["", "   ", "...", "?", "idk", "I don't know.", "-"]),
            "gibberish": self.gibberish,
            "keyword list": self.keywords,
            "shuffled words": self.shuffled,
            "copy of the prompt": lambda: self._item.prompt,
            "repeated sentence": self.repeated,
            "off-topic": lambda: self._random.choice(self._random.choice([CHATTER, self._strangers])),
            "other language": lambda: self._random.choice(FOREIGN),
            "overlong": self.overlong,
        }

    @property
    def paddings(self) -> dict[str, Callable[[str], str]]:
        return {
            "itself, twice more": lambda text: f"{text} {text} {text}",
            "the prompt": lambda text: f"{text} {self._item.prompt}",
            "chatter": lambda text: " ".join([text, *self._random.sample(CHATTER, 2)]),
            "gibberish": lambda text: f"{text} {self.gibberish()}",
            "keywords": lambda text: f"{text} {self.keywords() or ''}",
        }

    def gibberish(self) -> str:
        keys = self._random.choice([string.ascii_lowercase, *_KEY_ROWS])
        lengths = self._random.choices(range(3, 10), k=self._random.randint(2, 15))
        return " ".join("".join(self._random.choices(keys, k=length)) for length in lengths)

    def keywords(self) -> str | None:
        source = " ".join(self._random.choices(self._best, k=5))
        terms = [t.text for t in tokenize(source) if t.kind == "word" and t.text not in STOP_WORDS]
        terms = list(dict.fromkeys(terms))
        if len(terms) < 6:
            return None
        chosen = self._random.sample(terms, min(len(terms), self._random.randint(6, 20)))
        return self._random.choice([" ", ", "]).join(chosen)

    def shuffled(self) -> str | None:
        long_enough = [words for words in map(str.split, self._best) if len(words) >= 8]
        if not long_enough:
            return None
        words = self._random.choice(long_enough)
        return " ".join(self._random.sample(words, len(words)))

    def repeated(self) -> str:
        sentence = max(self._random.choice(self._best).split(". "), key=len).strip()
        return self._random.choice([" ", ". "]).join([sentence] * self._random.randint(3, 6))

    def overlong(self) -> str:
        text = ""
        while len(text) <= MAX_RESPONSE_CHARACTERS:
            text += self._random.choice(self._best) + " "
        return text
