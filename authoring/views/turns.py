"""One turn of grading: the group, paper or doubt in front of her, and her last decision."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import Count
from django.http import Http404

from authoring.models import HumanScore, Item, User
from authoring.models.grading import Deduction
from authoring.models.runs import unfinished_samples
from authoring.permissions import Request
from authoring.services import grading
from authoring.services.classrooms import PileReading, doubts_of, read_ahead, reading_of
from authoring.services.decisions import last_decision
from authoring.services.piles import UNGRADED, Pile, next_unfinished, papers_of
from authoring.services.prices import readable_deductions
from authoring.services.reasons import basis_of
from authoring.services.score_versions import giver, scores_version, standing_scores
from authoring.templatetags.evidence import markable

if TYPE_CHECKING:
    from scoring.grading import ResponseGroup, Wording

_IDEA_KEYS = "asdfgh"
_COMMENT_KEYS = "qwerty"
_MOST_PUT_OFF = 200

Context = dict[str, Any]


class Chip(NamedTuple):
    """A comment that she has used, or a deduction."""

    comment: str
    key: str | None
    deduction: Deduction | None


def joined(ids: Iterable[int | str]) -> str:
    return " ".join(map(str, ids))


def turn_context(request: Request, pile: Pile, place: Context, context: Context) -> Context:
    """`place` is a `PlaceForm`'s data, and `context` the pile's."""
    counts = pile.responses.aggregate(total=Count("pk"), left=Count("pk", filter=UNGRADED))
    context = context | counts | {"graded": counts["total"] - counts["left"], "doubting": place["doubts"]}
    show = place["show"]
    if pile.question:
        context |= _assignment(pile, context)
        if place["student"]:
            context |= _paper(pile, place["student"], context)
            show = show or context["on_paper"]
    if decision := last_decision(pile, request.user):
        elsewhere = decision.question if pile.question and decision.question != pile.question else None
        undo = Pile(pile.item, elsewhere or pile.question).url("grade_undo")
        context |= {"decision": decision, "given": list(decision.scores.all()), "undo_url": undo}
    if ("paper" in context and not show) or not (reading := reading_of(pile, next(iter(show), None))):
        return context
    if reading.is_final and (upcoming := context.get("unfinished")) and upcoming.question != pile.question:
        read_ahead(Pile(upcoming.question.item, upcoming.question))
    later = [key for key in map(str, place["later"][-_MOST_PUT_OFF:]) if key in reading.responses]
    doubts = doubts_of(pile, reading)
    context |= {"is_final": reading.is_final, "notice": reading.classroom.notice, "doubts": len(doubts)}
    if place["doubts"]:
        context["later"] = joined(later)
        if doubt := next((each for each in doubts if each.responses[0] not in later), None):
            context |= {
                "doubt": doubt,
                "text": reading.responses[doubt.responses[0]].text,
                "put_off": joined([*later, doubt.responses[0]]),
            }
        return context
    standing = standing_scores([row.pk for row in reading.responses.values()])
    if not show and (
        first := pile.responses.filter(UNGRADED, concern__isnull=False).exclude(pk__in=later).first()
    ):
        show = [first.pk]
    context |= _group(request, pile, reading, standing, list(map(str, show)), later, undone=place["undone"])
    if decision and decision.prices is None and "paper" not in context:
        context |= _clash(request, reading, standing, context["given"])
    return context


def _assignment(pile: Pile, context: Context) -> Context:
    progress = context["progress"]
    return {
        "steps": [(each, each.total and not each.left, None) for each in progress],
        "all_graded": sum(each.graded for each in progress),
        "all_total": sum(each.total for each in progress),
        "unfinished": next_unfinished(progress, pile.question),
    }


def _paper(pile: Pile, student_id: int, context: Context) -> Context:
    papers = papers_of(context["assignment"])
    at = next((at for at, paper in enumerate(papers) if paper.student.pk == student_id), None)
    if at is None:
        raise Http404
    responses = papers[at].responses
    return {
        "paper": papers[at],
        "paper_number": at + 1,
        "papers": len(papers),
        "previous_student": papers[at - 1].student if at else None,
        "next_student": papers[at + 1].student if at + 1 < len(papers) else None,
        "paper_query": f"?student={student_id}",
        "steps": [
            (each, False, row.human_score if (row := responses.get(each.question.item_id)) else None)
            for each in context["progress"]
        ],
        "on_paper": [responses[pile.item.pk].pk] if pile.item.pk in responses else [],
    }


def _group(
    request: Request,
    pile: Pile,
    reading: PileReading,
    standing: dict[int, HumanScore],
    show: list[str],
    later: list[str],
    *,
    undone: bool,
) -> Context:
    bases = {str(pk): basis for pk, row in standing.items() if (basis := basis_of(row))}
    # Suggestions learn the scores before deductions, or a deduction would come off twice.
    scores = reading.scores | {key: basis.before for key, basis in bases.items()}
    put_off = [key for key in later if key not in scores]
    group = reading.classroom.next_group(scores, show=show, later=put_off)
    if group is None:
        return {"later": joined(put_off)}
    shown = _keys(group)
    sampled = (
        unfinished_samples().filter(response__in=list(map(int, shown))).values_list("response", flat=True)
    )
    if blind := set(map(str, sampled)):
        if not (others := [key for key in shown if key not in blind]):
            return _blind(reading, standing, shown[0], put_off)
        group = reading.classroom.next_group(scores, show=others) or group
        shown = _keys(group)
    precedent = reading.responses.get(group.precedent or "")
    again, alike = standing.get(int(shown[0])), standing.get(precedent.pk) if precedent else None
    repeats = (
        precedent
        and len(group.wordings) == 1
        and _plain(precedent.text) == _plain(reading.responses[shown[0]].text)
    )
    like = bases.get(shown[0] if again else group.precedent if repeats and group.precedent else "")
    taken = {each.id for each in like.deductions} if like else set()
    chips = _chips(pile.item, request.user, taken)
    offered = scores[shown[0]] if again else group.score
    off = sum(chip.deduction.points for chip in chips if chip.deduction and chip.deduction.pk in taken)
    comment = grading.undone_comment(list(map(int, shown))) if undone else ""
    return {
        "group": group,
        "wordings": [
            (each, reading.responses[each.responses[0]].text, _ideas(each)) for each in group.wordings
        ],
        "shown": joined(shown),
        "queue": joined(dict.fromkeys([*shown, *(key for key in show if key not in scores)])),
        "size": len(shown),
        "later": joined(put_off),
        "put_off": joined([*(key for key in put_off if key not in shown), *shown]),
        "has_concern": pile.responses.filter(pk__in=shown, concern__isnull=False).exists(),
        "precedent": precedent,
        "precedent_giver": alike and giver(alike, request.user),
        "precedent_basis": bases.get(group.precedent or ""),
        "again": again,
        "giver": again and giver(again, request.user),
        "seen": scores_version({again.response_id: again} if again else {}),
        "offered": offered,
        "score": pile.item.scale.nearest(offered - off),
        "comment": again.comment if again else comment,
        "chips": chips,
        "taken": taken,
    }


def _keys(group: "ResponseGroup") -> list[str]:
    return [key for wording in group.wordings for key in wording.responses]


def _blind(reading: PileReading, standing: dict[int, HumanScore], key: str, put_off: list[str]) -> Context:
    """A response of an unfinished blind sample comes alone, with nothing that could sway her."""
    again = standing.get(int(key))
    return {
        "blind": reading.responses[key],
        "again": again,
        "seen": scores_version({again.response_id: again} if again else {}),
        "later": joined(put_off),
        "put_off": joined([*(each for each in put_off if each != key), key]),
        "is_final": True,
    }


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _ideas(wording: "Wording") -> list[tuple[Any, str | None]]:
    """Each key idea's finding, with the key that marks it."""
    return [pair for pair in zip_longest(markable(wording.explanation), _IDEA_KEYS) if pair[0]]


def _chips(item: Item, reader: User, taken: set[int]) -> list[Chip]:
    """In the order of their first use, so that each keeps its key."""
    offered = [each for each in readable_deductions(item, reader) if not each.retired or each.pk in taken]
    used: list[tuple[Any, str, Deduction | None]] = [
        (each.created_at, each.comment, each) for each in offered
    ]
    used += [(first, comment, None) for first, comment in grading.reusable_comments(item)]
    keyed = zip_longest(sorted(used, key=lambda each: each[0]), _COMMENT_KEYS)
    return [Chip(each[1], key, each[2]) for each, key in keyed if each]


def _clash(
    request: Request, reading: PileReading, standing: dict[int, HumanScore], given: list[HumanScore]
) -> Context:
    """A response that was graded unlike one of those that she has just graded."""
    keys = {str(row.response_id) for row in given}
    scores = {str(pk): row.score for pk, row in standing.items() if row.score is not None}
    clashes = [clash for clash in reading.classroom.clashes(scores) if keys & {clash.higher, clash.lower}]
    pairs = [(reading.responses[clash.higher], reading.responses[clash.lower]) for clash in clashes[:1]]
    rows = [row for pair in pairs for row in pair]
    return {
        "clashes": pairs,
        # One that has changed since the pile was read is left out, and so counts as not seen.
        "clash_seen": scores_version(
            {r.pk: standing[r.pk] for r in rows if standing[r.pk].score == r.human_score}
        ),
        "others": sorted({giver(standing[row.pk], request.user) for row in rows} - {"You"}),
    }
