"""Why a response lost marks, in sentences that its student can check against what she wrote."""

from collections.abc import Iterable, Sequence

from scoring.grading import JudgedIdea

_BY_SCORES = "The key ideas are there, but people gave lower scores to responses like this one."
_UNEXPLAINED = "People gave this score to responses like this one. Which key ideas earned it is not clear."


def lost_marks(
    ideas: Sequence[JudgedIdea], *, is_top: bool, criteria: Sequence[str] = (), has_marks: bool = False
) -> list[str]:
    """The teacher's comment on each idea that cost marks, or else its finding. It quotes the rubric.

    Where a response `has_marks` though no idea was found in it, the findings missed one, and are not listed.
    """
    if (
        has_marks
        and ideas
        and not criteria
        and not is_top
        and all(_is_only_absent(each) and not each.comment for each in ideas)
    ):
        return [_UNEXPLAINED]
    due = [
        each
        for each in ideas
        if earns_feedback(each.misconception, found=each.verdict == "stated", is_top=is_top)
    ]
    told = [each.comment or _in_words(each) for each in due if each.comment or not _is_only_absent(each)]
    if absent := [each.label for each in due if _is_only_absent(each) and not each.comment]:
        told.append(f"Not stated: {_quoted(absent)}.")
    if criteria and not is_top:
        told.append(f"The score also weighs {_quoted(criteria)}.")
    elif ideas and not (told or is_top):
        told.append(_BY_SCORES)
    return list(dict.fromkeys(told))


def _is_only_absent(idea: JudgedIdea) -> bool:
    return idea.verdict == "absent" and not idea.reason


def _in_words(idea: JudgedIdea) -> str:
    opening = {"stated": "A mistake", "contradicted": "At odds with", "absent": "Not stated"}[idea.verdict]
    return f"{opening}: {_quoted([idea.label])}. {idea.reason}".strip()


def _quoted(labels: Iterable[str]) -> str:
    return ", ".join(f"“{label.rstrip('.')}”" for label in labels)


def earns_feedback(misconception: bool, *, found: bool, is_top: bool) -> bool:
    """Whether a student is told an idea's feedback. One that the top score did not need is not missed."""
    return found if misconception else not (found or is_top)
