import pytest

from scoring.grading import without_name
from scoring.items import Item, Scale

ITEM = Item(id="gas", prompt="Which gas does the leaf give off?", scale=Scale(0, 1))


@pytest.mark.parametrize(
    ("name", "typed", "shown"),
    [
        ("Will Zorbex", "will be oxygen", None),
        ("Will Zorbex", "Will be oxygen. Will rise.", None),
        ("Will Zorbex", "IT WILL BE OXYGEN", None),
        ("May Zorbex", "It may flower in May", None),
        ("Don Zorbex", "I Don't know", None),
        ("Brown Zorbex", "Brown", None),
        ("Green Leaf", "a green leaf", None),
        ("Will Zorbex", "Oxygen - Will", "Oxygen - [name]"),
        ("Will Zorbex", "my name is will and it will rise", "my name is [name] and it will rise"),
        ("Will Zorbex", "will zorbex: it will rise", "[name]: it will rise"),
        ("Green Leaf", "Green Leaf, oxygen", "[name], oxygen"),
        ("Will Zorbex", "Oxygen, says Will today", "Oxygen, says [name] today"),
        ("Will Zorbex", "0.4410 litres, by 4410", "0.4410 litres, by [name]"),
    ],
)
def test_a_name_is_hidden_and_the_same_word_in_its_ordinary_sense_is_not(name, typed, shown):
    assert without_name(typed, ITEM, name=name, key="4410") == (shown or typed)
