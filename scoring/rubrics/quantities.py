"""A quantity whose number and unit each earn a mark."""

import re

from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.parsed import MarkingPoint
from scoring.rubrics.phrases import compiled

_NUMBER = r"[-−]?\d[\d.,]*(?: ?[x×] ?10\^?\S+)?"
_UNIT = r"(?:[^\W\d]|°)[\w/^°-]*"
_QUANTITY = re.compile(rf"(?m)^(?:\w+: )?({_NUMBER}) ?({_UNIT})(?:$|[.,;] |\.$| \()")
_MARKED_APART = re.compile(rf"{_NUMBER} [(\[]1[)\]],? ({_UNIT}) [(\[]1[)\]]")
_NAMES_UNIT = compiled(r"(?:the )?(?:correct )?units?\.?")
_NAMES_NUMBER = compiled(r"(?:the )?(?:correct )?(?:number|value|answer|magnitude)\.?")
_NOTES = ("This mark is for the unit",)


def mark_unit_apart(draft: RubricDraft) -> None:
    """Reads "5 (1) N (1)", and "5 N. 1 mark for the number, 1 mark for the unit"."""
    for at in draft.earning:
        if draft.points[at].text in _MARKED_APART.findall(draft.item.rubric):
            draft.extend(at, "notes", list(_NOTES))
    key = _QUANTITY.search(draft.item.rubric)
    unit = next((point for point in draft.points if _NAMES_UNIT.fullmatch(point.text)), None)
    if not (key and unit) or not all(
        point is unit or _NAMES_NUMBER.fullmatch(point.text) or point.text.startswith(key[1])
        for point in draft.points
    ):
        return
    line = next(line for line, pieces in draft.pieces.items() if any(p.text == unit.text for p in pieces))
    draft.points = []
    for pieces in draft.pieces.values():
        pieces[:] = [piece for piece in pieces if piece.part not in ("idea", "criterion")]
    scale, worth = draft.item.scale, unit.points or 1
    draft.add(line, MarkingPoint(text=key[1], points=max(scale.maximum - scale.minimum - worth, worth)))
    draft.add(line, MarkingPoint(text=key[2], points=worth, notes=_NOTES))
