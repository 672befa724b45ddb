"""What an export says of a response."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from authoring.models import MachineScore, Response, Run
from authoring.models.runs import BlindScore
from authoring.services.bulk import chunks
from authoring.services.feedback import lost_marks
from authoring.services.reasons import Reasons, reasons_of
from scoring.grading import JudgedIdea
from scoring.patterns import Idea


class Result(NamedTuple):
    """Its fields are the columns that an export adds."""

    final_score: float | None = None
    score_source: str = ""
    machine_score: float | None = None
    confidence: float | None = None
    flags: str = ""
    ideas: str = ""
    feedback: str = ""
    contradicted: str = ""


class Results:
    """Looks results up, a few queries to some hundreds of responses."""

    def __init__(self) -> None:
        self._ideas: dict[int, list[Idea]] = {}

    def of(self, response_ids: Sequence[int]) -> dict[int, Result]:
        return {pk: result for some in chunks(response_ids) for pk, result in self._of_some(some).items()}

    def _of_some(self, ids: Sequence[int]) -> dict[int, Result]:
        # In order, so that each response is left with its latest row.
        machine = MachineScore.objects.filter(response__in=ids).order_by("pk")
        fields = ("run", "score", "confidence", "flags", "rules", "ideas", "contradicted", "feedback")
        latest = {row[0]: row[1:] for row in machine.values_list("response", *fields)}
        reasons = reasons_of(ids)
        rows = Response.every.filter(pk__in=ids)
        self._load_ideas({run for run, *_ in latest.values()})
        results = {}
        for pk, human, referral, lowest, top in rows.values_list(
            "pk", "human_score", "referral__item", "item__min_score", "item__max_score"
        ):
            results[pk] = self._result(
                human,
                reasons.get(pk, Reasons()),
                latest.get(pk),
                lowest,
                top,
                referred=referral is not None,
            )
        # Their machine scores are hidden, and the file says why they have none.
        sampled = BlindScore.objects.filter(response__in=ids, response__human_score=None, human_score=None)
        return results | dict.fromkeys(
            sampled.values_list("response", flat=True), Result(flags="blind_sample")
        )

    def _result(
        self,
        human: float | None,
        reasons: Reasons,
        machine: tuple[Any, ...] | None,
        lowest: float,
        top: float,
        *,
        referred: bool,
    ) -> Result:
        if machine is None:
            if human is None:
                return Result()
            return Result(human, "person", feedback=reasons.feedback, **_findings(reasons.ideas))
        run, score, confidence, flags, rules, stated, contradicted, advice = machine
        verdicts = dict.fromkeys(contradicted, "contradicted") | dict.fromkeys(stated, "stated")
        judged = [
            JudgedIdea(
                idea=idea.id,
                label=idea.label,
                verdict=verdicts.get(idea.id, "absent"),  # type: ignore[arg-type]
                misconception=idea.misconception,
                comment=idea.feedback,
            )
            for idea in self._ideas[run]
            if not idea.criterion
        ]
        criteria = [idea.label for idea in self._ideas[run] if idea.criterion]
        withheld = " ".join(flag["reason"] for flag in flags if flag.get("withholds"))
        lost = lost_marks(judged, is_top=score >= top, criteria=criteria, has_marks=score > lowest)
        advice = advice or withheld or " ".join(lost)
        notes = [flag["kind"] for flag in flags] + [f"rule: {rule}" for rule in rules]
        return Result(
            final_score=score if human is None else human,
            score_source="model" if human is None else "person",
            machine_score=score,
            confidence=round(confidence, 3),
            flags="; ".join(notes + ["awaiting_review"] * (referred and human is None)),
            # The model's reasons do not go with a score that a person overruled.
            feedback=reasons.feedback or (advice if human in (None, score) else ""),
            **_findings(reasons.ideas or judged),
        )

    def _load_ideas(self, run_ids: set[int]) -> None:
        runs = Run.objects.filter(pk__in=run_ids - self._ideas.keys())
        for pk, scheme in runs.values_list("pk", "scheme").iterator(20):
            self._ideas[pk] = msgspec.convert((scheme or {}).get("ideas", []), list[Idea])


def _findings(ideas: Sequence[JudgedIdea]) -> dict[str, Any]:
    stated = (each.label for each in ideas if each.verdict == "stated")
    denied = (each.label for each in ideas if each.verdict == "contradicted")
    return {"ideas": "; ".join(stated), "contradicted": "; ".join(denied)}
