"""Which edits cannot both be made without their authors knowing of each other."""

from scoring.patterns import edits as e

Path = tuple[object, ...]
"""A part of a scheme. A part holds every part whose path begins with its own."""


def edit_clash(mine: e.Edit, theirs: e.Edit) -> bool:
    """Whether my edit, made without seeing theirs, would overwrite it, remove it or be changed by it."""
    if isinstance(mine, e.DecideAlternative) and isinstance(theirs, e.DecideAlternative):
        same_class = mine.word == theirs.word
        opposed = (
            mine.decision != theirs.decision if same_class else mine.decision == theirs.decision == "accept"
        )
        return mine.alternative == theirs.alternative and opposed
    return mine != theirs and any(
        one[: len(other)] == other[: len(one)] for one in _written(mine) for other in _written(theirs)
    )


def builds_on(later: e.Edit, earlier: e.Edit) -> bool:
    """Whether an edit names parts of a graph that another one drew or moved."""
    if not (
        isinstance(later, e.GraphEdit) and isinstance(earlier, e.IdeaEdit) and later.idea == earlier.idea
    ):
        return False
    if isinstance(earlier, e.MergeIdeas):
        return later.wording > 0
    return isinstance(earlier, e.ChangeIdea) and earlier.text is not None and later.wording == 0


def _written(edit: e.Edit) -> list[Path]:
    """The parts that an edit sets or removes. One that belongs to an idea or a group also lies under it."""
    match edit:
        case e.ChangeIdea():
            owners = filter(None, (edit.group, *(edit.requires or ())))
            own = [
                (edit.idea, "graph", 0) if name == "text" else (edit.idea, name)
                for name in e.changes_of(edit)
                if name != "graph"
            ]
            return [*own, *((owner, "named by", edit.idea) for owner in owners)]
        case e.AddIdea() | e.DeleteIdea():
            return [(edit.idea,)]
        case e.MergeIdeas():
            return [(edit.other,), (edit.idea, "merged", edit.other)]
        case e.GraphEdit():
            return [(edit.idea, "graph", edit.wording, *part) for part in _graph_parts(edit)]
        case e.AddMark():
            return [(edit.idea, "mark", edit.mark.id)]
        case e.SetPattern() | e.SetRule():
            part = edit.pattern if isinstance(edit, e.SetPattern) else edit.rule
            return [(part.id,), (part.idea, "holds", part.id)]
        case e.DeletePattern():
            return [(edit.pattern,)]
        case e.DeleteRule():
            return [(edit.rule,)]
        case e.SetGroup():
            return [(edit.group.id, "cap")]
        case e.DeleteGroup():
            return [(edit.group,)]
        case e.ReadLine():
            return [("line", edit.line)]
        case e.SetMarking():
            return [("marking",)]
    return []


def _graph_parts(edit: e.GraphEdit) -> list[Path]:
    """Dropping, merging and splitting vertices move words and edges, so they write the whole graph."""
    match edit:
        case e.SetEdge() | e.RemoveEdge() | e.ReverseEdge():
            return [("edge", frozenset((edit.source, edit.target))), ("ordered", edit.source, edit.target)]
        case e.RetagVertex():
            return [("tag", edit.vertex)]
        case e.RequireWord():
            return [("word", edit.word)]
        case e.SetOrder():
            return [(name,) for name in ("ordered", "same_sentence") if getattr(edit, name) is not None]
    return [()]
