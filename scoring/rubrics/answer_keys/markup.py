"""Other tools' notations, which nothing here reads. Taken as words, they would fail every right answer."""

from scoring.rubrics.outline import Line
from scoring.rubrics.phrases import any_of, compiled
from scoring.text.questions import ABOUT_CODE

_MARKUP = compiled(
    any_of(r"""
        ^[\[{] ?["']|^["']\w+["']: [\["'\d]
        <(\w+)[^<>]*>.+</\1>|<\w+ \w+="
        \{\{.+\}\}|\[\[.+\]\]|\{[=~]|\{\d*:[A-Z]{2}|~~\w.*~~|\w # [a-z]
        ^/.+/[a-z]?$|^\^.+\$$|\(\?[:=!i]|\\[bsw][*+?]|[a-z)]\.[*+]|\([a-z ]+(?:\|[a-z ]+)*\)\?\w
        [a-z]{3}\*(?: |$)(?![\d(]|\w\b)|(?:^| )\*[a-z]{3}
        \bmatch(?:_[a-z]+)? ?\(|(?-i:^IF .+ THEN )
        (?-i:^(?:MC|MA|TF|FIB|FIB_PLUS|NUM|MAT|ESS|SR) [A-Z].*\?)
    """)
)


def in_markup(lines: list[Line], prompt: str) -> list[Line]:
    """JSON, XML, regexes, wildcards, gap markers, comments and Blackboard's rows, unless code is wanted."""
    return [] if ABOUT_CODE.search(prompt) else [line for line in lines if _MARKUP.search(line.text)]
