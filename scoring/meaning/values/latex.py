"""LaTeX as plainly typed mathematics. pylatexenc's own text drops the brackets of a fraction."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from scoring.meaning.values.plain import UNREADABLE

MAX_LATEX_CHARACTERS = 1_000
MAX_LATEX_DEPTH = 12
MAX_MACROS = 60

_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac")
_WRAPPERS = ("text", "textrm", "mathrm", "mathit", "mathbf", "textbf", "operatorname", "ce", "boxed", "mbox")
_SIGNS = {
    **dict.fromkeys(("left", "right", "displaystyle", "!"), ""),
    **{name: f" {name} " for name in ("sin", "cos", "tan", "ln", "exp")},
    **{"log": " log", "lt": "<", "gt": ">", "ne": "≠", "degree": "°", "to": "→", "%": "%", "$": "$"},
}


def from_latex(source: str) -> str:
    depths = accumulate((letter in "{[") - (letter in "}]") for letter in source)
    if (
        len(source) > MAX_LATEX_CHARACTERS
        or source.count("\\") > MAX_MACROS
        or max(depths, default=0) > MAX_LATEX_DEPTH
    ):
        return UNREADABLE
    nodes, _, _ = latexwalker.LatexWalker(source, _macros()).get_latex_nodes()
    text = re.sub(r"\^\(?[∘°]\)?", "°", _text(nodes))
    return re.sub(r"([\^_])\((-?\d+|\d*[-+]|[A-Za-z])\)(?!\d)", r"\1\2", text).strip()


def _text(nodes: Iterable[Any]) -> str:
    text = ""
    for node in filter(None, nodes):
        if isinstance(node, latexwalker.LatexCharsNode):
            text += node.chars
        elif isinstance(node, latexwalker.LatexGroupNode):
            text += f"({_text(node.nodelist)})" if text.endswith(("^", "_")) else _text(node.nodelist)
        elif isinstance(node, latexwalker.LatexMacroNode):
            text += _macro(node)
        else:
            text += _text(getattr(node, "nodelist", ())) or " "
    return text


def _macro(node: Any) -> str:
    name = node.macroname
    parts = [_text([part]).strip() for part in getattr(node.nodeargd, "argnlist", ())]
    if name in _FRACTIONS and len(parts) == 2:
        over, under = parts
        return f" {over}/{under} " if (over + under).removeprefix("-").isdigit() else f"(({over})/({under}))"
    if name == "sqrt" and len(parts) == 2:
        return f"(({parts[1]})^(1/{parts[0]}))" if parts[0] else f"√({parts[1]})"
    if name in ("overline", "dot") and "".join(parts).isdigit():
        return f"({parts[0]})"
    if name in _WRAPPERS:
        return _text(getattr(node.nodeargd, "argnlist", ()))
    if name in _SIGNS:
        return _SIGNS[name]
    known = _signs().get_macro_spec(name)
    sign = known.simplify_repl if known else None
    return sign if isinstance(sign, str) and "%" not in sign else UNREADABLE


@cache
def _macros() -> Any:
    """Only these take arguments, so that no macro can define another or read a file."""
    specs = [macrospec.MacroSpec(name, "{{") for name in _FRACTIONS]
    specs += [macrospec.MacroSpec(name, "{") for name in (*_WRAPPERS, "overline", "dot")]
    context = macrospec.LatexContextDb()
    context.add_context_category("values", macros=[*specs, macrospec.MacroSpec("sqrt", "[{")])
    context.set_unknown_macro_spec(macrospec.MacroSpec(""))
    context.set_unknown_environment_spec(macrospec.EnvironmentSpec(""))
    return context


@cache
def _signs() -> Any:
    return latex2text.get_default_latex_context_db()
