"""Rules, patterns and key ideas, named in a teacher's words."""

import re
from textwrap import shorten

from scoring.patterns.phrases import phrases_in
from scoring.patterns.printing import pattern_in_words
from scoring.patterns.scheme import Idea, Pattern, Rule, Scheme

_AUTOMATIC_NAME = re.compile(
    r"If a response (has|lacks) .*, (score at (most|least) [-\d.]+|send it to review)"
)


def quote(text: str) -> str:
    short = shorten(text, 70, placeholder="…")
    return f"“{text[:69] + '…' if short == '…' else short.rstrip('.')}”"


def describe_pattern(pattern: Pattern) -> str:
    if pattern.is_phrases:
        return " or ".join(map(quote, phrases_in(pattern.chains)))
    return f"the {'regex' if pattern.regex else 'pattern'} {quote(pattern_in_words(pattern))}"


def describe_rule(rule: Rule, scheme: Scheme) -> str:
    subject = describe_pattern(rule.pattern) if rule.pattern else name_of(rule.idea, scheme)
    if rule.pattern and rule.pattern.unless:
        subject += " without " + " or ".join(quote(chain[0].head) for chain in rule.pattern.unless)
    consequence = {
        "cap": f"score at most {rule.score:g}",
        "minimum": f"score at least {rule.score:g}",
        "review": "send it to review",
    }[rule.action]
    return f"If a response {'lacks' if rule.when_missing else 'has'} {subject}, {consequence}"


def name_of(part: str, scheme: Scheme, base: Idea | None = None) -> str:
    """An idea or a group, by its id."""
    names = {idea.id: idea.label for idea in (*filter(None, [base]), *scheme.ideas)}
    names |= {group.id: group.name for group in scheme.groups}
    return quote(names[part]) if part in names else "a key idea"


def has_automatic_name(rule: Rule) -> bool:
    """Whether its name is a `describe_rule`, of now or of before the rule or its idea changed."""
    return bool(_AUTOMATIC_NAME.fullmatch(rule.name))
