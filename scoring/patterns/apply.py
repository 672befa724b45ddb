"""scheme = apply(edits, suggestions)."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.items import Scale
from scoring.patterns import edits as e
from scoring.patterns.classes import decide, head_for, heads_in, normal_phrase, plain_class
from scoring.patterns.essentials import draw_idea
from scoring.patterns.graph_edits import edit_graph
from scoring.patterns.marking import even_table, most_points
from scoring.patterns.naming import describe_rule, has_automatic_name
from scoring.patterns.pinning import moved_to, pin, states, with_graphs_seen
from scoring.patterns.reading import accepted_replacements
from scoring.patterns.scheme import Idea, Scheme, Tag, WordClass
from scoring.rubrics.vocabulary import is_criterion

ClassMaker = Callable[[str, Tag | None], WordClass]


def replay(
    edits: Iterable[e.Edit], suggested: Scheme, make_class: ClassMaker, rubric: str, scale: Scale
) -> "Draft":
    """Apply the edits to the suggestions that were made from the text `rubric`.

    An edit that no longer fits, as when the rubric has dropped its idea, is noted in `Draft.lapsed`.
    """
    edits = list(with_graphs_seen(edits))
    draft = Draft(pin(suggested, edits, rubric), make_class, rubric)
    # Decisions come last, so that one names the same class whenever its idea was added.
    for at, edit in sorted(enumerate(edits), key=lambda pair: isinstance(pair[1], e.DecideAlternative)):
        try:
            draft.edit(_on_scale(edit, scale))
        except InputError as error:
            draft.lapsed[at] = str(error)
    if edits and not any(
        isinstance(edit, e.SetMarking) and at not in draft.lapsed for at, edit in enumerate(edits)
    ):
        _keep_top_score_in_reach(draft, suggested, scale)
    return draft


def _keep_top_score_in_reach(draft: "Draft", suggested: Scheme, scale: Scale) -> None:
    """A suggested table is drawn again when edits give it its first ideas, or leave too few for it."""
    ideas = list(draft.ideas.values())
    most, needed = (
        most_points(ideas, list(draft.groups.values())),
        max((b.points for b in suggested.marking), default=0),
    )
    has_changed = draft.ideas.keys() != {idea.id for idea in suggested.ideas}
    if (
        has_changed
        and most > 0
        and (not needed or most < min(needed, most_points(suggested.ideas, suggested.groups)))
    ):
        unit = min(idea.points for idea in ideas if idea.points > 0)
        draft.edit(e.SetMarking(marking=even_table(scale, most, min(unit, most))))


def _on_scale(edit: e.Edit, scale: Scale) -> e.Edit:
    """The scale may have changed since. A rule goes on binding at the nearest score, and a table lapses."""
    if isinstance(edit, e.SetRule) and edit.rule.action != "review":
        return replace(edit, rule=replace(edit.rule, score=scale.nearest(edit.rule.score)))
    if isinstance(edit, e.SetMarking):
        for band in edit.marking:
            scale.check(band.score)
    return edit


class Draft:
    """A scheme being edited. `edit` raises InputError if an edit, or a part of it, cannot apply."""

    def __init__(self, scheme: Scheme, make_class: ClassMaker = plain_class, rubric: str = "") -> None:
        self.lapsed: dict[int, str] = {}
        """Why each edit that `replay` passed over no longer applies, by its place in the log."""
        self._rest = scheme
        self._rubric = rubric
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
            raise InputError("That key idea is no longer in the scheme.")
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
                    criterion=not graph.words,
                    points=1.0 if graph.words else 0.0,
                )
            case e.IdeaEdit():
                self._edit_idea(self.idea(edit.idea), edit)
            case e.RemoveMark():
                self.marks.pop(edit.mark, None)
            case e.SetPattern():
                self._check_owner(edit.pattern.idea)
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
                self._check_owner(edit.rule.idea)
                self.rules[edit.rule.id] = edit.rule
            case e.DeleteRule():
                self.rules.pop(edit.rule, None)
            case e.KeepIdeas():
                for idea in [each for each in self.ideas.values() if each.source == "responses"]:
                    if not idea.pinned:
                        del self.ideas[idea.id]
                        self._merged[idea.id] = ""

    def _check_owner(self, idea_id: str) -> None:
        if idea_id:
            self.idea(self._now(idea_id))

    def _change(self, idea: Idea, edit: e.ChangeIdea) -> None:
        given = e.changes_of(edit)
        if edit.text is not None and edit.text != idea.text:
            given["graph"] = edit.graph or draw_idea(edit.text)
            given["criterion"] = idea.criterion and is_criterion(edit.text, ())
            if idea.origin and idea.name == idea.origin.name:
                given.setdefault("name", "")  # It was the bullet's old text.
        lapsed = ""
        if edit.text is not None and self._is_corrected(idea, edit.base):
            given = {name: value for name, value in given.items() if name not in ("text", "graph")}
            lapsed = "" if states(idea.text, edit.text) else "The rubric's wording was corrected afterwards."
        self.ideas[idea.id] = replace(idea, **given)
        known = self.ideas.keys() | self.groups.keys() | {""}
        if not known.issuperset(map(self._now, (edit.group or "", *(edit.requires or ())))):
            lapsed = "The group or key idea that it names is no longer in the scheme."
        if lapsed:
            raise InputError(lapsed)

    def _is_corrected(self, idea: Idea, base: Idea | None) -> bool:
        if not (base and idea.origin and base.source == "rubric"):
            return False
        return base.text != idea.origin.text and not states(self._rubric, base.text)

    def _edit_idea(self, idea: Idea, edit: e.IdeaEdit) -> None:
        match edit:
            case e.ChangeIdea():
                self._change(idea, edit)
            case e.DeleteIdea():
                del self.ideas[idea.id]
            case e.MergeIdeas():
                other = self.idea(edit.other)
                if other is idea:
                    raise InputError("Choose two different key ideas to merge.")
                self.ideas[idea.id] = replace(
                    idea,
                    wordings=idea.wordings + other.graphs,
                    accepted=idea.accepted + other.accepted,
                    rejected=idea.rejected + other.rejected,
                    ignored=idea.ignored + other.ignored,
                    feedback=idea.feedback or other.feedback,
                )
                del self.ideas[other.id]
                self._merged[other.id] = idea.id
            case e.AddMark():
                self.marks[edit.mark.id] = replace(edit.mark, idea=idea.id)
            case e.GraphEdit():
                graphs = list(idea.graphs)
                if not 0 <= edit.wording < len(graphs):
                    raise InputError("That wording is no longer part of the key idea.")
                graphs[edit.wording] = edit_graph(graphs[edit.wording], moved_to(graphs[edit.wording], edit))
                self.ideas[idea.id] = replace(idea, graph=graphs[0], wordings=tuple(graphs[1:]))

    def scheme(self) -> Scheme:
        self._complete_classes()
        scheme = self._without_classes()
        used = {head for head, _ in heads_in(scheme)}
        dropped = {head for head, _ in heads_in(self._rest)} - used
        kept = [c for c in self.classes.values() if c.head not in dropped or _is_decided(c)]
        rules = (
            replace(r, name=describe_rule(r, scheme)) if has_automatic_name(r) else r for r in scheme.rules
        )
        return _follow_replacements(replace(scheme, classes=tuple(kept), rules=tuple(rules)))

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
    read_as = accepted_replacements(scheme)
    classes = (
        replace(c, forms=(*c.forms, read_as[c.head])) if read_as.get(c.head, c.head) not in c.forms else c
        for c in scheme.classes
    )
    return replace(scheme, classes=tuple(classes))
