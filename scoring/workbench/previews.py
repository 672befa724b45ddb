"""What an edit would change among the responses."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from scoring.arrays import Booleans
from scoring.items import Response
from scoring.patterns.printing import pattern_in_words
from scoring.patterns.scheme import Idea, Rule
from scoring.workbench.levels import Hits
from scoring.workbench.version import Excerpt, MarkResult, Target, Version, word_pattern

PREVIEW_EXAMPLES = 2
"""For each score level, unless more are asked for."""
# An edit of a common word can change many ideas. Those changed most are shown with their responses.
_DETAILED = 3


class LevelChange(Struct, frozen=True):
    label: str
    count: int
    examples: tuple[Excerpt, ...]


class MatchChange(Struct, frozen=True, kw_only=True):
    """The responses that one idea, pattern, rule or word class starts and stops matching."""

    kind: str
    label: str
    before: Hits
    after: Hits
    started: int
    stopped: int
    starting: tuple[LevelChange, ...]
    stopping: tuple[LevelChange, ...]


class Preview(Struct, frozen=True, kw_only=True):
    changes: tuple[MatchChange, ...]
    before: float | None
    after: float | None
    """The estimates of agreement."""
    rescored: int
    """How many responses the marking table and rules score differently."""
    nearer: int
    further: int
    """Of those, how many move toward their human score, and away from it."""
    broken: tuple[MarkResult, ...]
    mended: tuple[MarkResult, ...]

    @property
    def gain(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before

    @property
    def has_more(self) -> bool:
        levels = (level for change in self.changes for level in (*change.starting, *change.stopping))
        return any(level.count > len(level.examples) for level in levels)


class _Pair(Struct, frozen=True):
    """One thing in both versions. It is None in a version that lacks it."""

    kind: str
    label: str
    old: Target | None
    new: Target | None


def preview_edits(before: Version, after: Version, examples: int = PREVIEW_EXAMPLES) -> Preview:
    changed = [
        (pair, old, new)
        for pair, old, new in _compared(before, after)
        if (old != new).any() or (pair.old != pair.new and pair.kind != "word")
    ]
    changed.sort(key=lambda each: (each[0].kind == "word", -np.count_nonzero(each[1] != each[2])))
    changes = (
        _change(
            pair, before, after, old, new, examples if at < _DETAILED or examples > PREVIEW_EXAMPLES else 0
        )
        for at, (pair, old, new) in enumerate(changed)
    )
    mined = any(pair.kind == "mined pattern" and pair.old != pair.new for pair, _, _ in changed)
    was, now = (each.estimate_with_mined if mined else each.estimate for each in (before, after))
    human = after.responses.scores
    closer = np.abs(before.table_scores - human) - np.abs(after.table_scores - human)
    passed = {case.mark.id: case.passes for case in before.cases}
    return Preview(
        changes=tuple(changes),
        before=was.agreement,
        after=now.agreement,
        rescored=int(np.count_nonzero(before.table_scores != after.table_scores)),
        nearer=int(np.count_nonzero(closer > 0)),
        further=int(np.count_nonzero(closer < 0)),
        broken=tuple(case for case in after.cases if not case.passes and passed.get(case.mark.id, True)),
        mended=tuple(case for case in after.cases if case.passes and not passed.get(case.mark.id, False)),
    )


def touched_responses(before: Version, after: Version) -> list[Response]:
    """The responses that two versions read, match or mark differently."""
    texts = zip(before.readings.corpus.texts, after.readings.corpus.texts, strict=True)
    rows = np.array([old.words != new.words for old, new in texts], bool)
    rows |= before.readings.points != after.readings.points
    rows |= before.table_scores != after.table_scores
    for _, old, new in _compared(before, after):
        rows |= old != new
    return [after.responses[row] for row in np.flatnonzero(rows).tolist()]


def _compared(before: Version, after: Version) -> Iterator[tuple[_Pair, Booleans, Booleans]]:
    nothing = np.zeros(len(after.readings.corpus), bool)
    for pair in _pairs(before, after):
        old = before.rows(pair.old) if pair.old else nothing
        yield pair, old, after.rows(pair.new) if pair.new else nothing


def _pairs(before: Version, after: Version) -> Iterator[_Pair]:
    """Every idea and rule, and the patterns and word classes that were edited."""
    old, new = _targets(before), _targets(after)
    for key, target in (old | new).items():
        if isinstance(target, Idea):
            yield _Pair("key idea", target.label, old.get(key), new.get(key))
        elif isinstance(target, Rule):
            yield _Pair("rule", target.name, old.get(key), new.get(key))
        elif old.get(key) != new.get(key):
            kind = "regex" if target.regex else "mined pattern"
            yield _Pair(kind, pattern_in_words(target), old.get(key), new.get(key))
    for head, word_class in after.classes.items():
        if head in before.classes and before.classes[head].alternatives != word_class.alternatives:
            yield _Pair("word", head, word_pattern(head), word_pattern(head))


def _targets(version: Version) -> dict[tuple[type, str], Target]:
    targets: list[Target] = [*version.scheme.ideas, *version.scheme.rules, *version.scheme.patterns]
    return {(type(each), each.id): each for each in targets}


def _change(
    pair: _Pair, before: Version, after: Version, old: Booleans, new: Booleans, examples: int
) -> MatchChange:
    started, stopped = new & ~old, old & ~new
    return MatchChange(
        kind=pair.kind,
        label=pair.label,
        before=after.responses.levels.hits(old),
        after=after.responses.levels.hits(new),
        started=int(started.sum()),
        stopped=int(stopped.sum()),
        starting=_by_level(after, pair.new, started, examples),
        stopping=_by_level(before, pair.old, stopped, examples),
    )


def _by_level(
    version: Version, target: Target | None, rows: Booleans, examples: int
) -> tuple[LevelChange, ...]:
    levels = []
    for label, level in version.responses.levels.rows.items():
        if target and (found := np.flatnonzero(rows & level).tolist()):
            shown = (version.responses.example(row, version.spans(row, target)) for row in found[:examples])
            levels.append(LevelChange(label, len(found), tuple(each.shortened() for each in shown)))
    return tuple(levels)
