"""Checking a person's edit, and completing it so that it stands whatever is suggested later."""

from msgspec.structs import replace

from scoring.errors import InputError
from scoring.items import MAX_RESPONSE_CHARACTERS, Scale
from scoring.patterns import edits as e
from scoring.patterns.apply import Draft
from scoring.patterns.classes import normal_phrase
from scoring.patterns.essentials import draw_idea
from scoring.patterns.scheme import (
    MAX_GAP,
    MAX_IDEA_CHARACTERS,
    MAX_IDEAS,
    Band,
    Graph,
    Idea,
    Pattern,
    Rule,
    Scheme,
)
from scoring.patterns.typed import check_regex
from scoring.rubrics.vocabulary import is_criterion
from scoring.text.stopwords import NEGATORS, STOP_WORDS

MAX_POINTS = 1_000
MAX_TEXT_CHARACTERS = 2_000
_MEANINGLESS_ALONE = (STOP_WORDS | NEGATORS) - set("into out from toward towards onto off over".split())


def prepare_edit(edit: e.Edit, scheme: Scheme, scale: Scale) -> e.Edit:
    """The edit to store, given the scheme as it is now. Raises InputError with the reason for a refusal."""
    draft = Draft(scheme)
    match edit:
        case e.DecideAlternative():
            edit = replace(edit, word=normal_phrase(edit.word), alternative=normal_phrase(edit.alternative))
            if (
                edit.decision == "accept"
                and edit.alternative in _MEANINGLESS_ALONE
                and edit.word not in STOP_WORDS
            ):
                raise InputError(f"“{edit.alternative}” is in too many responses to stand for “{edit.word}”.")
        case e.AddIdea():
            if len(scheme.ideas) >= MAX_IDEAS:
                raise InputError(f"An item may have at most {MAX_IDEAS} key ideas.")
            if edit.idea in draft.ideas:
                raise InputError("That key idea has already been added.")
            criterion = not edit.misconception and is_criterion(_idea_text(edit.text), ())
            edit = replace(edit, graph=Graph() if criterion else draw_idea(_idea_text(edit.text)))
        case e.ChangeIdea():
            edit = _change(edit, draft)
        case e.MergeIdeas():
            if draft.idea(edit.idea).misconception != draft.idea(edit.other).misconception:
                raise InputError("A misconception cannot be merged with an idea that earns points.")
            edit = replace(edit, other_base=_base(draft.idea(edit.other)))
        case e.AddMark():
            _check_text(edit.mark.text, "marked text", MAX_RESPONSE_CHARACTERS)
        case e.SetPattern():
            _check_pattern(edit.pattern)
            edit = replace(edit, base=_base(draft.idea(edit.pattern.idea)) if edit.pattern.idea else None)
        case e.SetGroup():
            _check_text(edit.group.name, "group's name")
            _check_points(edit.group.cap)
        case e.SetMarking():
            _check_marking(edit.marking, scale)
        case e.SetRule():
            _check_rule(edit.rule, scale)
            edit = replace(edit, base=_base(draft.idea(edit.rule.idea)) if edit.rule.idea else None)
    if isinstance(edit, e.IdeaEdit):
        edit = replace(edit, base=_base(draft.idea(edit.idea)))
    if isinstance(edit, e.GraphEdit):
        edit = replace(edit, seen=dict(enumerate(draft.idea(edit.idea).graphs)).get(edit.wording))
    draft.edit(edit)
    return edit


def _base(idea: Idea) -> Idea | None:
    return None if idea.source == "teacher" else idea.origin or idea


def _change(edit: e.ChangeIdea, draft: Draft) -> e.ChangeIdea:
    idea = draft.idea(edit.idea)
    for text, name in ((edit.name, "name"), (edit.feedback, "feedback")):
        if text:
            _check_text(text, name)
    if edit.points is not None:
        _check_points(edit.points)
    changed = replace(
        idea,
        group=idea.group if edit.group is None else edit.group,
        requires=idea.requires if edit.requires is None else edit.requires,
    )
    if not set(changed.requires) <= draft.ideas.keys() | draft.groups.keys():
        raise InputError("The idea or group that it requires is no longer in the scheme.")
    _check_requirements([changed if other is idea else other for other in draft.ideas.values()])
    if edit.text is None or edit.text == idea.text:
        return replace(edit, text=None, graph=None)
    return replace(edit, graph=draw_idea(_idea_text(edit.text)))


def _check_requirements(ideas: list[Idea]) -> None:
    waiting, reachable = ideas, set[str]()
    while ready := [idea for idea in waiting if not idea.requires or reachable.intersection(idea.requires)]:
        reachable.update(name for idea in ready for name in (idea.id, idea.group))
        waiting = [idea for idea in waiting if idea not in ready]
    if waiting:
        raise InputError(
            f"“{waiting[0].label}” could never count: what it requires is empty, or requires it."
        )


def _idea_text(text: str) -> str:
    if len(text) > MAX_IDEA_CHARACTERS:
        raise InputError(f"A key idea may have at most {MAX_IDEA_CHARACTERS} characters. Make it two ideas.")
    return text


def _check_text(text: str, name: str, most: int = MAX_TEXT_CHARACTERS) -> None:
    if not text.strip() or len(text) > most:
        raise InputError(f"The {name} must have between 1 and {most:,} characters.")


def _check_points(points: float) -> None:
    if not 0 <= points <= MAX_POINTS:
        raise InputError(
            f"Points are between 0 and {MAX_POINTS:,}. To take points away, mark a misconception."
        )


def _check_pattern(pattern: Pattern) -> None:
    if pattern.regex or pattern.kind == "typed":
        check_regex(pattern.regex)
    elif not pattern.chains or not all((*pattern.chains, *pattern.unless)):
        raise InputError("A pattern needs at least one word.")
    if any(not 0 <= step.gap <= MAX_GAP for chain in (*pattern.chains, *pattern.unless) for step in chain):
        raise InputError(f"A gap is between 0 and {MAX_GAP} words.")


def _check_marking(marking: tuple[Band, ...], scale: Scale) -> None:
    for band in marking:
        _check_points(band.points)
        scale.check(band.score)
    bands = sorted(marking, key=lambda band: band.points)
    if not bands or bands[0].points != 0:
        raise InputError("The marking table needs a row for 0 points.")
    if len({band.points for band in bands}) < len(bands):
        raise InputError("Two rows of the marking table have the same points.")
    if [band.score for band in bands] != sorted(band.score for band in bands):
        raise InputError("In the marking table, more points cannot give a lower score.")


def _check_rule(rule: Rule, scale: Scale) -> None:
    _check_text(rule.name, "rule's name")
    if rule.pattern:
        _check_pattern(rule.pattern)
    elif not rule.idea:
        raise InputError("A rule needs a key idea or a pattern.")
    if rule.action != "review":
        scale.check(rule.score)
