"""scheme = apply(edits, suggestions)."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.patterns import edits as e
from scoring.patterns.classes import decide, head_for, heads_in, normal_phrase, plain_class
from scoring.patterns.essentials import draw_idea
from scoring.patterns.graph_edits import edit_graph
from scoring.patterns.reading import replacements
from scoring.patterns.scheme import Idea, Scheme, Tag, WordClass

ClassMaker = Callable[[str, Tag | None], WordClass]

# The share of their words at which a pinned idea is taken for a reworded one of the rubric's.
_SAME_IDEA = 0.5


def apply(edits: Iterable[e.Edit], suggested: Scheme, make_class: ClassMaker = plain_class) -> Scheme:
    """An edit that no longer fits, as when one that it built on was undone, is passed over."""
    edits = list(edits)
    draft = Draft(_pin(suggested, edits), make_class)
    # Decisions come last, so that one names the same class whenever its idea was added.
    for edit in sorted(edits, key=lambda edit: isinstance(edit, e.DecideAlternative)):
        with suppress(InputError):
            draft.edit(edit)
    return draft.scheme()


class Draft:
    """A scheme while it is being edited. `edit` raises InputError if an edit cannot apply."""

    def __init__(self, scheme: Scheme, make_class: ClassMaker = plain_class) -> None:
        self._rest = scheme
        self._make_class = make_class
        self._merged: dict[str, str] = {}
        self.ideas = {idea.id: idea for idea in scheme.ideas}
        self.classes = {word_class.head: word_class for word_class in scheme.classes}
        self.patterns = {pattern.id: pattern for pattern in scheme.patterns}
        self.groups = {group.id: group for group in scheme.groups}
        self.rules = {rule.id: rule for rule in scheme.rules}
        self.marks = {mark.id: mark for mark in scheme.marks}
        self._classes_complete = False

    def idea(self, idea_id: str) -> Idea:
        if idea_id not in self.ideas:
            raise InputError("That key idea is no longer in the scheme. Someone may have just removed it.")
        return self.ideas[idea_id]

    def edit(self, edit: e.Edit) -> None:
        match edit:
            case e.DecideAlternative():
                self._complete_classes()
                head = head_for(normal_phrase(edit.word), self.classes)
                self.classes.setdefault(head, plain_class(head))
                decide(self.classes, head, edit)
            case e.AddIdea():
                graph = edit.graph or draw_idea(edit.text)
                self.ideas[edit.idea] = Idea(
                    id=edit.idea,
                    text=edit.text,
                    graph=graph,
                    source="teacher",
                    misconception=edit.misconception,
                )
            case e.IdeaEdit():
                self._edit_idea(self.idea(edit.idea), edit)
            case e.RemoveMark():
                self.marks.pop(edit.mark, None)
            case e.SetPattern():
                self.patterns[edit.pattern.id] = replace(edit.pattern, pinned=True)
            case e.DeletePattern():
                self.patterns.pop(edit.pattern, None)
            case e.SetGroup():
                self.groups[edit.group.id] = edit.group
            case e.DeleteGroup():
                self.groups.pop(edit.group, None)
            case e.SetMarking():
                self._rest = replace(
                    self._rest, marking=tuple(sorted(edit.marking, key=lambda band: band.points))
                )
            case e.SetRule():
                self.rules[edit.rule.id] = edit.rule
            case e.DeleteRule():
                self.rules.pop(edit.rule, None)

    def _edit_idea(self, idea: Idea, edit: e.IdeaEdit) -> None:
        match edit:
            case e.ChangeIdea():
                fields = "name text graph points feedback misconception group requires value".split()
                given = {name: getattr(edit, name) for name in fields if getattr(edit, name) is not None}
                if edit.text is not None and edit.text != idea.text:
                    given.setdefault("graph", draw_idea(edit.text))
                self.ideas[idea.id] = replace(idea, **given)
            case e.DeleteIdea():
                del self.ideas[idea.id]
            case e.MergeIdeas():
                other = self.idea(edit.other)
                if other is idea:
                    raise InputError("Choose two different key ideas to merge.")
                feedback = idea.feedback or other.feedback
                self.ideas[idea.id] = replace(idea, wordings=idea.wordings + other.graphs, feedback=feedback)
                del self.ideas[other.id]
                self._merged[other.id] = idea.id
            case e.AddMark():
                self.marks[edit.mark.id] = replace(edit.mark, idea=idea.id)
            case e.GraphEdit():
                graphs = list(idea.graphs)
                if not 0 <= edit.wording < len(graphs):
                    raise InputError("That wording is no longer part of the key idea.")
                graphs[edit.wording] = edit_graph(graphs[edit.wording], edit)
                self.ideas[idea.id] = replace(idea, graph=graphs[0], wordings=tuple(graphs[1:]))

    def scheme(self) -> Scheme:
        self._complete_classes()
        scheme = self._without_classes()
        used = {head for head, _ in heads_in(scheme)}
        dropped = {head for head, _ in heads_in(self._rest)} - used
        kept = [c for c in self.classes.values() if c.head not in dropped or _is_decided(c)]
        return _follow_replacements(replace(scheme, classes=tuple(kept)))

    def _without_classes(self) -> Scheme:
        """Whatever belonged to a merged idea follows it, and whatever belonged to a deleted one goes."""
        known = self.ideas.keys() | self.groups.keys()
        owners = known | {""}
        ideas = (
            replace(
                idea,
                group=idea.group if idea.group in self.groups else "",
                requires=tuple(
                    r for r in dict.fromkeys(map(self._now, idea.requires)) if r in known - {idea.id}
                ),
            )
            for idea in self.ideas.values()
        )
        return replace(
            self._rest,
            ideas=tuple(ideas),
            groups=tuple(self.groups.values()),
            patterns=tuple(
                replace(p, idea=at) for p in self.patterns.values() if (at := self._now(p.idea)) in owners
            ),
            rules=tuple(
                replace(r, idea=at) for r in self.rules.values() if (at := self._now(r.idea)) in owners
            ),
            marks=tuple(
                replace(m, idea=at) for m in self.marks.values() if (at := self._now(m.idea)) in owners
            ),
        )

    def _now(self, idea_id: str) -> str:
        return self._now(self._merged[idea_id]) if idea_id in self._merged else idea_id

    def _complete_classes(self) -> None:
        if not self._classes_complete:
            for head, tag in heads_in(self._without_classes()):
                if head not in self.classes:
                    self.classes[head] = self._make_class(head, tag)
            self._classes_complete = True


def _is_decided(word_class: WordClass) -> bool:
    return any(alternative.status != "suggested" for alternative in word_class.alternatives)


def _follow_replacements(scheme: Scheme) -> Scheme:
    """A head that was accepted for another word is read as that word, so its class must match that word."""
    read_as = replacements(scheme)
    classes = (
        replace(c, forms=(*c.forms, read_as[c.head])) if read_as.get(c.head, c.head) not in c.forms else c
        for c in scheme.classes
    )
    return replace(scheme, classes=tuple(classes))


def _pin(suggested: Scheme, edits: list[e.Edit]) -> Scheme:
    """Put each edited idea, as it was first seen, in place of the suggestion that it stands for now."""
    bases: dict[str, Idea] = {}
    for edit in edits:
        for base in filter(None, (getattr(edit, "base", None), getattr(edit, "other_base", None))):
            bases.setdefault(base.id, base)
    renamed = _rewordings(suggested.ideas, bases)
    ideas = {}
    for idea in suggested.ideas:
        now = renamed.get(idea.id, idea.id)
        linked = replace(idea, requires=tuple(renamed.get(other, other) for other in idea.requires))
        base = bases.get(now)
        ideas[now] = (
            replace(base, origin=base, group=idea.group, requires=linked.requires) if base else linked
        )
    for base in bases.values():
        ideas.setdefault(base.id, replace(base, origin=base))
    patterns = tuple(
        replace(pattern, idea=renamed.get(pattern.idea, pattern.idea)) for pattern in suggested.patterns
    )
    return replace(suggested, ideas=tuple(ideas.values()), patterns=patterns)


def _rewordings(suggested: tuple[Idea, ...], bases: dict[str, Idea]) -> dict[str, str]:
    """Suggested ids that stand for a pinned idea whose own id is no longer suggested."""
    current = {idea.id for idea in suggested}
    pairs = [
        (_likeness(idea, base), idea.id, base.id)
        for base in bases.values()
        for idea in suggested
        if base.id not in current and idea.id not in bases
    ]
    renamed: dict[str, str] = {}
    for likeness, new, old in sorted(pairs, reverse=True):
        if likeness >= _SAME_IDEA and new not in renamed and old not in renamed.values():
            renamed[new] = old
    return renamed


def _likeness(one: Idea, other: Idea) -> float:
    a, b = ({word.head for word in idea.graph.words if not word.function} for idea in (one, other))
    return 2 * len(a & b) / max(len(a) + len(b), 1)
