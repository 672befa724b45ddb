"""Which edits cannot both be made without their authors knowing of each other."""

from scoring.patterns import edits as e

_FIELDS = ("name", "text", "points", "feedback", "misconception", "group", "requires")


def clash(mine: e.Edit, theirs: e.Edit) -> bool:
    """Whether my edit, made without seeing theirs, would overwrite it or land on other words than I saw."""
    if isinstance(mine, e.DecideAlternative) and isinstance(theirs, e.DecideAlternative):
        same_class = mine.word == theirs.word
        opposed = (
            mine.decision != theirs.decision if same_class else mine.decision == theirs.decision == "accept"
        )
        return mine.alternative == theirs.alternative and opposed
    if isinstance(mine, e.DeleteIdea) and isinstance(theirs, e.IdeaEdit):
        return mine.idea == theirs.idea
    if builds_on(mine, theirs) or builds_on(theirs, mine):
        return True
    return mine != theirs and not _sets(mine).isdisjoint(_sets(theirs))


def builds_on(later: e.Edit, earlier: e.Edit) -> bool:
    """Whether an edit names parts of a graph that another one drew or moved."""
    if not (
        isinstance(later, e.GraphEdit) and isinstance(earlier, e.IdeaEdit) and later.idea == earlier.idea
    ):
        return False
    if isinstance(earlier, e.MergeIdeas):
        return later.wording > 0
    return isinstance(earlier, e.ChangeIdea) and earlier.text is not None and later.wording == 0


def _sets(edit: e.Edit) -> set[tuple[object, ...]]:
    """The values that an edit overwrites."""
    match edit:
        case e.ChangeIdea():
            return {(edit.idea, name) for name in _FIELDS if getattr(edit, name) is not None}
        case e.SetEdge() | e.RemoveEdge() | e.ReverseEdge():
            return {(edit.idea, edit.wording, frozenset((edit.source, edit.target)))}
        case e.RetagVertex():
            return {(edit.idea, edit.wording, edit.vertex)}
        case e.SetPattern():
            return {("pattern", edit.pattern.id)}
        case e.DeletePattern():
            return {("pattern", edit.pattern)}
        case e.SetGroup():
            return {("group", edit.group.id)}
        case e.DeleteGroup():
            return {("group", edit.group)}
        case e.SetRule():
            return {("rule", edit.rule.id)}
        case e.DeleteRule():
            return {("rule", edit.rule)}
        case e.SetMarking():
            return {("marking",)}
    return set()
