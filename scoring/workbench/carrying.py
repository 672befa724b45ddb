"""Carrying a scheme to another project, where the responses that shaped it are not."""

from collections.abc import Sequence

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.items import Item
from scoring.patterns import edits as e
from scoring.patterns.apply import Draft, apply
from scoring.patterns.preparing import prepare
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import MAX_IDEAS, Idea, Scheme
from scoring.patterns.suggest import Suggester
from scoring.patterns.typed import RegexError
from scoring.workbench.describing import describe_edit
from scoring.workbench.differences import difference
from scoring.workbench.drawing import draw

_MAX_WORDS = 500


def carried(item: Item, scheme: Scheme, edits: Sequence[e.Edit]) -> list[tuple[e.Edit, str]]:
    """The edits that rebuild an exported scheme from the rubric alone, each with its description.

    First come ones that keep the ideas and the marking table wherever the responses had shaped them.
    An edit that had stopped applying is left behind.
    """
    if len(scheme.ideas) > MAX_IDEAS:
        raise InputError(f"An item may have at most {MAX_IDEAS} key ideas.")
    bare = Suggester(item).suggested
    kept: list[e.Edit] = [
        e.ChangeIdea(idea=idea.id, base=idea)
        for idea in scheme.ideas
        if not idea.pinned and idea not in bare.ideas
    ]
    if scheme.marking not in ((), bare.marking) and not any(isinstance(edit, e.SetMarking) for edit in edits):
        kept.append(e.SetMarking(marking=scheme.marking))
    log = [_without_response(edit) for edit in (*kept, *edits)]
    try:
        return _replayed(log, bare, item)
    except (LookupError, ValueError, TypeError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            "The exported item is damaged: a key idea's graph does not hold together."
        ) from error


def _without_response(edit: e.Edit) -> e.Edit:
    return replace(edit, mark=replace(edit.mark, response="")) if isinstance(edit, e.AddMark) else edit


def _replayed(log: list[e.Edit], bare: Scheme, item: Item) -> list[tuple[e.Edit, str]]:
    """Each edit passes the checks that it would pass in the workbench."""
    bases: list[Idea | None] = [getattr(edit, name, None) for edit in log for name in ("base", "other_base")]
    draft = Draft(apply((e.ChangeIdea(idea=base.id, base=base) for base in bases if base), bare))
    described = []
    for edit in log:
        scheme = draft.scheme()
        try:
            prepare(edit, scheme, item.scale)
            draft.edit(edit)
        except RegexError as error:
            raise InputError(f"A regex in the exported item cannot be used. {error}") from error
        except InputError:
            continue
        described.append((edit, describe_edit(edit, scheme)))
    _try_out(apply((edit for edit, _ in described), bare))
    return described


def _try_out(scheme: Scheme) -> None:
    """Do what the pages do, so that a damaged file fails now and not on each of them."""
    for graph in (graph for idea in scheme.ideas for graph in idea.graphs):
        if not 0 < len(graph.words) <= _MAX_WORDS or len(graph.edges) > _MAX_WORDS:
            raise ValueError(graph)
        draw(graph)
    reader = Reader(scheme)
    reader.read(reader.corpus([" ".join(idea.text for idea in scheme.ideas)])).bind(0, 0)
    difference(Scheme(), scheme)
