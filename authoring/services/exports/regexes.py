"""A scheme as plain regexes, one to a line."""

from collections.abc import Iterator

from scoring.formats import one_line
from scoring.patterns import Scheme

_PREAMBLE = """\
# The patterns of the item "{name}", as Python regexes. Lines that start with # are comments.
#
# They are searched for in a response's NORMAL FORM, not in the text as it was typed. That is lower-case
# words between single spaces, with spelling repaired, accepted alternatives replaced by their head word,
# " . " between sentences, letter labels in capitals, and "~" after a negated word.
# A match is evidence. The score comes from the model, which weighs it with other evidence.
"""


def regex_lines(name: str, scheme: Scheme) -> Iterator[str]:
    from scoring.patterns import Reader, accepted_replacements, class_regex, pattern_in_words, to_regex

    yield _PREAMBLE.format(name=one_line(name))
    yield from (
        f"# Read '{one_line(form)}' as '{head}'." for form, head in accepted_replacements(scheme).items()
    )
    patterns = Reader(scheme).patterns
    sections = [
        (
            f"{'Misconception' if idea.misconception else 'Key idea'}: {idea.label}",
            [p for p in patterns if p.idea == idea.id],
        )
        for idea in scheme.ideas
    ]
    ideas = {idea.id for idea in scheme.ideas}
    sections.append(("Other patterns", [pattern for pattern in patterns if pattern.idea not in ideas]))
    sections += [(f"Rule: {rule.name}", [rule.pattern]) for rule in scheme.rules if rule.pattern]
    for title, own in sections:
        yield from [f"\n## {one_line(title)}"] * bool(own)
        for pattern in own:
            in_words = one_line(pattern_in_words(pattern))
            yield f"# {pattern.kind}{', lowers the score' * pattern.lowers}: {in_words}"
            yield to_regex(pattern, scheme.classes).replace("\n", r"\n")
    yield "\n## Word classes"
    for word_class in scheme.classes:
        yield f"# {word_class.head}\n{class_regex(word_class)}"
