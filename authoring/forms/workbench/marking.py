"""Groups, the marking table and rules."""

from django import forms
from msgspec.structs import replace

from authoring.forms.workbench.base import DeleteForm, EditForm, Words, idea_choices
from authoring.forms.workbench.patterns import RegexField
from scoring.patterns import (
    Band,
    ChangeIdea,
    DeleteGroup,
    DeleteRule,
    Edit,
    Group,
    Idea,
    Pattern,
    Rule,
    SetGroup,
    SetMarking,
    SetRule,
)

_POINTS = {"step": "any", "min": 0}


class GroupForm(EditForm):
    kind = "group"
    title = "Group key ideas"
    intro = "A group caps what its ideas earn together, as in “any two improvements”."

    name = Words(label="Name")
    cap = forms.FloatField(label="Most points from this group", widget=forms.NumberInput(_POINTS))
    members = forms.MultipleChoiceField(
        label="Its ideas", widget=forms.CheckboxSelectMultiple, required=False
    )
    requires = forms.ChoiceField(label="They count only with", required=False)

    def prepare(self) -> None:
        groups = {group.id: group for group in self.scheme.groups}
        self.group = self.part("group", groups) if self.about.get("group") else None
        members = [idea for idea in self.scheme.ideas if self.group and idea.group == self.group.id]
        self.start(name=self.group.name if self.group else "", cap=f"{self.group.cap if self.group else 1:g}")
        self.start(members=[idea.id for idea in members])
        self.offer("members", idea_choices(idea for idea in self.scheme.ideas if not idea.misconception))
        others = [
            (key, f"An idea of the group {each.name}") for key, each in groups.items() if each != self.group
        ]
        self.offer("requires", [("", "Whatever each idea requires"), *others])
        shared = {idea.requires for idea in members}
        self.start(requires=next((key for key, _ in others if shared == {(key,)}), ""))

    def edits(self) -> list[Edit]:
        data = self.cleaned_data
        group = Group(id=self.group.id if self.group else self.fresh_id, name=data["name"], cap=data["cap"])
        moves = filter(None, (self._move(idea, group) for idea in self.scheme.ideas))
        return [*([SetGroup(group=group)] if group != self.group else []), *moves]

    def _move(self, idea: Idea, group: Group) -> ChangeIdea | None:
        member, needed = idea.id in self.cleaned_data.get("members", ()), self.cleaned_data.get("requires")
        edit = unchanged = ChangeIdea(idea=idea.id)
        if member != (idea.group == group.id):
            edit = replace(edit, group=group.id if member else "")
        if (
            member
            and (needed or self.changed("requires"))
            and idea.requires != (wanted := (needed,) if needed else ())
        ):
            edit = replace(edit, requires=wanted)
        return None if edit == unchanged else edit


class DeleteGroupForm(DeleteForm):
    kind = "delete-group"
    title = "Delete the group"
    intro = "Its ideas stay, and each earns its own points."
    noun = "group"
    edit_type = DeleteGroup


class MarkingForm(EditForm):
    kind = "marking"
    title = "The marking table"
    intro = (
        "Give the fewest points that earn each score. Leave a score empty if no number of points earns it."
    )

    def prepare(self) -> None:
        self.scores = {f"score_{at}": score for at, score in enumerate(self.item.scale.points) if at}
        for name, score in reversed(self.scores.items()):
            self.fields[name] = forms.FloatField(
                label=f"Points for a score of {score:g}", required=False, widget=forms.NumberInput(_POINTS)
            )
            needed = min((band.points for band in self.scheme.marking if band.score == score), default=None)
            self.start(**{name: "" if needed is None else f"{needed:g}"})

    def edits(self) -> list[Edit]:
        given = ((self.cleaned_data[name], score) for name, score in self.scores.items())
        bands = [Band(points, score) for points, score in given if points is not None]
        if all(band.points for band in bands):
            bands.insert(0, Band(0, self.item.scale.minimum))
        return [SetMarking(marking=tuple(bands))] if tuple(bands) != self.scheme.marking else []


class RuleForm(EditForm):
    kind = "rule"
    title = "Make a rule"
    intro = "A rule always holds, whatever the model says, and a score's explanation names it."

    when_missing = forms.TypedChoiceField(label="If a response", coerce=lambda value: value == "lacks")
    subject = forms.ChoiceField(label="This")
    words = Words(
        label="The word or phrase",
        required=False,
        max_length=200,
        help_text="Put commas between several, if any one will do.",
    )
    unless = Words(label="Unless it also has", required=False, max_length=200)
    regex = RegexField(required=False)
    action = forms.ChoiceField(label="Then", widget=forms.RadioSelect)
    score = forms.TypedChoiceField(label="The score", coerce=float)
    name = Words(
        label="Name",
        required=False,
        help_text="What the explanation calls it. Left empty, it says what the rule does.",
    )

    def prepare(self) -> None:
        from scoring.patterns import describe_pattern, has_automatic_name, phrases_in

        rules = {rule.id: rule for rule in self.scheme.rules}
        self.rule = rule = self.part("rule", rules) if self.about.get("rule") else None
        self.pattern = rule.pattern if rule else None
        if self.about.get("pattern"):
            self.pattern = self.part("pattern", self.workbench.version(self.seen).patterns)
        self.start(score=f"{self.item.scale.points[-2]:g}")
        if rule:
            self.title = "Change the rule"
            self.start(
                when_missing="lacks" if rule.when_missing else "has",
                action=rule.action,
                score=f"{rule.score:g}",
            )
            self.start(subject=rule.idea, name="" if has_automatic_name(rule) else rule.name)
        subjects = [(key, f"The idea: {label}") for key, label in idea_choices(self.scheme.ideas)]
        subjects += [("words", "A word or phrase…"), ("regex", "A regex…")]
        if self.pattern and self.pattern.regex:
            self.start(subject="regex", regex=self.pattern.regex)
        elif self.pattern and self.pattern.is_phrases:
            words, unless = (", ".join(phrases_in(c)) for c in (self.pattern.chains, self.pattern.unless))
            self.start(subject="words", words=words, unless=unless)
        elif self.pattern:
            subjects.insert(0, ("pattern", "T" + describe_pattern(self.pattern)[1:]))
            self.start(subject="pattern")
        self.offer("when_missing", [("has", "has"), ("lacks", "lacks")])
        self.offer("subject", subjects)
        self.offer(
            "action",
            [("cap", "Cap its score"), ("minimum", "Set a minimum score"), ("review", "Send it to review")],
        )
        self.offer("score", [(f"{score:g}", f"{score:g}") for score in self.item.scale.points])

    def edits(self) -> list[Edit]:
        from scoring.patterns import describe_rule

        data, pattern = self.cleaned_data, self._pattern()
        rule = Rule(
            id=self.rule.id if self.rule else self.fresh_id,
            name=data["name"],
            action=data["action"],
            score=0.0 if data["action"] == "review" else data["score"],
            idea="" if pattern else data["subject"],
            pattern=pattern,
            when_missing=data["when_missing"],
        )
        return [SetRule(rule=replace(rule, name=rule.name or describe_rule(rule, self.scheme)))]

    def _pattern(self) -> Pattern | None:
        from scoring.patterns import phrases_pattern, split_list

        data = self.cleaned_data
        if data["subject"] == "regex":
            return Pattern(id="rule", kind="typed", regex=data["regex"])
        if data["subject"] == "words":
            return phrases_pattern(split_list(data["words"]), filter(None, split_list(data["unless"])))
        return replace(self.pattern, idea="") if self.pattern and data["subject"] == "pattern" else None


class DeleteRuleForm(DeleteForm):
    kind = "delete-rule"
    title = "Delete the rule"
    noun = "rule"
    edit_type = DeleteRule
