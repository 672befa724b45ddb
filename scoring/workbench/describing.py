"""Edits, and the parts of a scheme, in a teacher's words."""

from collections.abc import Iterable

from scoring.patterns import edits as e
from scoring.patterns.naming import describe_pattern, name_of, quote
from scoring.patterns.scheme import Band, Graph, Reason, Scheme, ValueSetting
from scoring.rubrics.parsed import PART_NAMES
from scoring.workbench.values import VALUE_KINDS

ALTERNATIVE_REASONS: dict[Reason, str] = {
    "synonym": "synonym",
    "broader": "broader term",
    "narrower": "narrower term",
    "part": "a part of it",
    "whole": "what it is part of",
    "sibling": "same kind of thing",
    "definition": "related meaning",
    "direction": "same direction",
    "wording": "another wording",
    "misspelling": "likely misspelling",
    "context": "used in its place",
    "marked": "from your mark",
    "typed": "added by a person",
}


def count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def describe_table(marking: Iterable[Band]) -> str:
    return ", ".join(f"{count(band.points, 'point')} → {band.score:g}" for band in marking)


def describe_edit(edit: e.Edit, scheme: Scheme) -> str:
    """One line for the history. `scheme` is the one that the edit is made to."""
    patterns = {pattern.id: pattern for pattern in scheme.patterns}
    rules = {rule.id: rule for rule in scheme.rules}
    match edit:
        case e.DecideAlternative():
            return f"{edit.decision.title()}ed {quote(edit.alternative)} for {quote(edit.word)}"
        case e.AddIdea():
            return f"Added the {'misconception' if edit.misconception else 'key idea'} {quote(edit.text)}"
        case e.IdeaEdit():
            return _idea_edit(edit, scheme)
        case e.RemoveMark():
            owner = next((mark.idea for mark in scheme.marks if mark.id == edit.mark), "")
            return f"Removed a test case of {name_of(owner, scheme)}"
        case e.SetPattern():
            verb = "Kept" if not edit.pattern.regex else "Changed" if edit.pattern.id in patterns else "Added"
            under = f" under {name_of(edit.pattern.idea, scheme, edit.base)}" if edit.pattern.idea else ""
            return f"{verb} {describe_pattern(edit.pattern)}{under}"
        case e.DeletePattern():
            pattern = patterns.get(edit.pattern)
            return f"Deleted {describe_pattern(pattern) if pattern else 'a pattern'}"
        case e.SetGroup():
            return f"Set the group {quote(edit.group.name)} to at most {count(edit.group.cap, 'point')}"
        case e.DeleteGroup():
            known = any(group.id == edit.group for group in scheme.groups)
            return f"Deleted the group {name_of(edit.group, scheme)}" if known else "Deleted a group"
        case e.SetMarking():
            return f"Set the marking table to {describe_table(edit.marking)}"
        case e.ReadLine():
            return f"Read the rubric's line {quote(edit.line)} as {PART_NAMES[edit.part]}"
        case e.KeepIdeas():
            return "Kept the key ideas as imported, with no more drawn from responses"
        case e.SetRule():
            return f"{'Changed' if edit.rule.id in rules else 'Added'} the rule {quote(edit.rule.name)}"
        case e.DeleteRule():
            return (
                f"Deleted the rule {quote(rules[edit.rule].name)}" if edit.rule in rules else "Deleted a rule"
            )


def _idea_edit(edit: e.IdeaEdit, scheme: Scheme) -> str:
    name = name_of(edit.idea, scheme, edit.base)
    match edit:
        case e.ChangeIdea():
            changes = "; ".join(_changes(edit, scheme))
            return f"Changed {name}: {changes}" if changes else f"Kept {name} as it was"
        case e.DeleteIdea():
            return f"Deleted {name}"
        case e.MergeIdeas():
            return f"Merged {name_of(edit.other, scheme, edit.other_base)} into {name}"
        case e.AddMark():
            # The marked words are a student's, and are not copied into the history.
            return f"Marked some words as {'' if edit.mark.expresses else 'not '}expressing {name}"
    assert isinstance(edit, e.GraphEdit)
    idea = next((idea for idea in scheme.ideas if idea.id == edit.idea), edit.base)
    graph = idea.graphs[edit.wording] if idea and 0 <= edit.wording < len(idea.graphs) else Graph()
    return f"{_graph_edit(edit, graph)} in {name}"


def _changes(edit: e.ChangeIdea, scheme: Scheme) -> Iterable[str]:
    if edit.name is not None:
        yield f"named {quote(edit.name)}" if edit.name else "no name"
    if edit.text is not None:
        yield f"reworded as {quote(edit.text)}"
    if edit.points is not None:
        yield f"worth {count(edit.points, 'point')}"
    if edit.feedback is not None:
        yield f"feedback {quote(edit.feedback)}" if edit.feedback else "no feedback"
    if edit.misconception is not None:
        yield "a misconception" if edit.misconception else "not a misconception"
    if edit.group is not None:
        yield f"in the group {name_of(edit.group, scheme)}" if edit.group else "in no group"
    if edit.requires is not None:
        yield f"requires {' or '.join(name_of(part, scheme) for part in edit.requires) or 'nothing'}"
    if edit.value == ValueSetting():
        yield "compared as the rubric says"
    elif value := edit.value:
        if value.kind:
            yield f"compared as {VALUE_KINDS.get(value.kind, value.kind)}"
        if value.tolerance:
            yield f"within {value.tolerance}"
        if value.unit:
            yield f"in {value.unit}"
        if value.unit_required is not None:
            yield "unit required" if value.unit_required else "unit optional"


def _graph_edit(edit: e.GraphEdit, graph: Graph) -> str:
    def vertex(vertex_id: int) -> str:
        return next((quote(each.text) for each in graph.vertices if each.id == vertex_id), "a vertex")

    def word(word_id: int) -> str:
        return next((quote(each.text) for each in graph.words if each.id == word_id), "a word")

    match edit:
        case e.SetEdge():
            return f"Put {vertex(edit.source)} up to {count(edit.gap, 'word')} before {vertex(edit.target)}"
        case e.RemoveEdge():
            return f"Removed the edge from {vertex(edit.source)} to {vertex(edit.target)}"
        case e.ReverseEdge():
            return f"Reversed an edge to put {vertex(edit.target)} before {vertex(edit.source)}"
        case e.SplitVertex():
            return f"Started a new vertex at {word(edit.word)}"
        case e.MergeVertices():
            return f"Merged {vertex(edit.vertex)} with {vertex(edit.other)}"
        case e.RetagVertex():
            return f"Tagged {vertex(edit.vertex)} as {'an' if edit.tag[0] == 'a' else 'a'} {edit.tag}"
        case e.DropVertex():
            return f"Dropped {vertex(edit.vertex)}"
        case e.RequireWord():
            return f"Made {word(edit.word)} {'required' if edit.required else 'optional'}"
    assert isinstance(edit, e.SetOrder)
    said = {
        ("order", True): "turned word order on",
        ("order", False): "turned word order off",
        ("sentence", True): "asked for one sentence",
        ("sentence", False): "allowed several sentences",
    }
    given = (("order", edit.ordered), ("sentence", edit.same_sentence))
    return " and ".join(said[name, value] for name, value in given if value is not None).capitalize()
