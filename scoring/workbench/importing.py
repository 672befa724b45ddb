"""Rebuilding an exported scheme in another project, which lacks the responses that shaped it."""

from collections.abc import Sequence

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.items import Item
from scoring.patterns import edits as e
from scoring.patterns.pinning import with_graphs_seen
from scoring.patterns.preparing import prepare_edit
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import MAX_IDEAS, Scheme
from scoring.patterns.suggest import Suggester
from scoring.patterns.typed import RegexError
from scoring.workbench.describing import describe_edit
from scoring.workbench.differences import scheme_difference
from scoring.workbench.drawing import draw_graph

_MAX_WORDS = 500


def imported_edits(item: Item, scheme: Scheme, edits: Sequence[e.Edit]) -> list[tuple[e.Edit, str]]:
    """The edits that rebuild an exported scheme from the rubric alone, each with its description.

    First come ones that keep the ideas and the marking table wherever the responses had shaped them.
    An edit that had stopped applying is left behind.
    """
    if len(scheme.ideas) > MAX_IDEAS:
        raise InputError(f"An item may have at most {MAX_IDEAS} key ideas.")
    bare = Suggester(item)
    pinned = {(base.id, base.text) for edit in edits for base in e.bases_of(edit)}
    shaped = (idea.origin or idea for idea in scheme.ideas if idea.source != "teacher")
    kept: list[e.Edit] = [
        e.ChangeIdea(idea=base.id, base=base)
        for base in shaped
        if (base.id, base.text) not in pinned and base not in bare.suggested.ideas
    ]
    would_draw = bool(scheme.ideas) and all(
        idea.misconception or idea.criterion for idea in bare.suggested.ideas
    )
    if would_draw and e.KeepIdeas() not in edits:
        kept.append(e.KeepIdeas())
    has_table = any(isinstance(edit, e.SetMarking) for edit in edits)
    if scheme.marking and (would_draw or scheme.marking != bare.suggested.marking) and not has_table:
        kept.append(e.SetMarking(marking=scheme.marking))
    log = [_without_response(edit) for edit in (*kept, *edits)]
    try:
        return _replayed(log, bare)
    except (LookupError, ValueError, TypeError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            "The exported item is damaged: a key idea's graph does not hold together."
        ) from error


def _without_response(edit: e.Edit) -> e.Edit:
    return replace(edit, mark=replace(edit.mark, response="")) if isinstance(edit, e.AddMark) else edit


def _replayed(log: list[e.Edit], bare: Suggester) -> list[tuple[e.Edit, str]]:
    """Each edit passes the checks that it would pass in the workbench."""
    draft = bare.replay(e.ChangeIdea(idea=base.id, base=base) for edit in log for base in e.bases_of(edit))
    described = []
    for edit in with_graphs_seen(log):
        scheme = draft.scheme()
        try:
            if not isinstance(edit, e.GraphEdit):
                prepare_edit(edit, scheme, bare.item.scale)
            draft.edit(edit)
        except RegexError as error:
            raise InputError(f"A regex in the exported item cannot be used. {error}") from error
        except InputError:
            if draft.scheme() == scheme:
                continue
        described.append((edit, describe_edit(edit, scheme)))
    _try_out(bare.scheme(edit for edit, _ in described))
    return described


def _try_out(scheme: Scheme) -> None:
    """Do what the pages do, so that a damaged file fails now and not on each of them."""
    for graph in (graph for idea in scheme.ideas for graph in idea.graphs):
        if len(graph.words) > _MAX_WORDS or len(graph.edges) > _MAX_WORDS:
            raise ValueError(graph)
        if graph.words:
            draw_graph(graph)
    reader = Reader(scheme)
    reader.read(reader.corpus([" ".join(idea.text for idea in scheme.ideas)])).bind(0, 0)
    scheme_difference(Scheme(), scheme)
