"""A language model's answers, kept in the database beside the responses that they are about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Q

from authoring.models import Item, MachineScore, Response, Run, Student
from authoring.models.language_model import StoredAnswer
from authoring.services.bulk import chunks
from authoring.services.language_model.budget import spend_call
from authoring.services.language_model.endpoints import project_endpoint
from authoring.services.loaded import model_of
from scoring import grading, training
from scoring.meaning import AnswerStore, ClaimVerdict, Endpoint, Query

if TYPE_CHECKING:
    from scoring.training import Explanation

Texts = Iterable[tuple[int, str]]
"""Each response's id, and its text as the judge is given it."""

_MAX_AUTHORS = 900  # of one text, as fits a query


class StoredAnswers(AnswerStore):
    """The answers that are stored already. It makes no call, so a page may use it."""

    def __init__(
        self, project_id: int, model: str, endpoint: Endpoint | None = None, max_calls: int | None = None
    ) -> None:
        super().__init__(model, endpoint, max_calls)
        self._project_id = project_id

    def recall(self, queries: Sequence[Query]) -> Mapping[str, ClaimVerdict]:
        """The stored answers to these queries. Of several to one, the first stands."""
        rows = StoredAnswer.objects.filter(model=self.model, response__item__project=self._project_id)
        return {
            key: msgspec.convert(answer, ClaimVerdict)
            for keys in chunks([key for query in queries for key in query.keys])
            for key, answer in rows.filter(key__in=keys).order_by("-pk").values_list("key", "answer")
        }


class JobAnswers(StoredAnswers):
    """Gives each response its own copy of an answer, so that deleting one student costs another nothing."""

    def __init__(
        self, project_id: int, endpoint: Endpoint, texts: Mapping[str, Texts], max_calls: int
    ) -> None:
        """`texts` are by the item's id in the model."""
        super().__init__(project_id, endpoint.model, endpoint if max_calls else None, max_calls)
        self._agreed = endpoint
        self._responses: dict[tuple[str, str], list[int]] = defaultdict(list)
        for item_key, own in texts.items():
            for pk, text in own:
                self._responses[item_key, text].append(pk)

    def recall(self, queries: Sequence[Query]) -> Mapping[str, ClaimVerdict]:
        known = super().recall(queries)
        self._store(queries, known)
        return known

    def keep(self, query: Query, answers: Mapping[str, ClaimVerdict]) -> None:
        self._store([query], answers)

    def without_names(self, query: Query) -> str:
        """The text without its authors' names and ids, and without their classmates' names."""
        responses = Response.every.filter(pk__in=self._responses[query.item.id, query.typed][:_MAX_AUTHORS])
        authors = Student.objects.filter(pk__in=responses.values("student"))
        people = [grading.NamedPerson("", (key,)) for key in responses.values_list("key", flat=True)]
        people += [
            grading.NamedPerson(each.name, (each.key, *(known.value for known in each.identifiers.all())))
            for each in authors.prefetch_related("identifiers")
        ]
        classmates = Student.objects.filter(~Q(name=""), school_class__in=authors.values("school_class"))
        people += map(grading.NamedPerson, classmates.values_list("name", flat=True))
        return grading.without_identities(query.text, query.item, people)

    def refusal(self) -> str:
        return super().refusal() or spend_call(self._project_id, self._agreed)

    def _store(self, queries: Sequence[Query], known: Mapping[str, ClaimVerdict]) -> None:
        rows = [
            StoredAnswer(response_id=pk, model=self.model, key=key, answer=msgspec.to_builtins(known[key]))
            for query in queries
            for key in query.keys
            if key in known
            for pk in self._responses[query.item.id, query.typed]
        ]
        # A response may be deleted at any moment. The answer then serves this job alone.
        for some in chunks(rows):
            with suppress(IntegrityError), transaction.atomic():
                left = Response.every.filter(pk__in=[row.response_id for row in some])
                ids = set(left.values_list("pk", flat=True))
                StoredAnswer.objects.bulk_create(
                    (row for row in some if row.response_id in ids), ignore_conflicts=True
                )


def stored_answers(project_id: int) -> StoredAnswers | None:
    """The project's stored answers. None while the language model is off there."""
    endpoint = project_endpoint(project_id)
    return StoredAnswers(project_id, endpoint.model) if endpoint else None


def job_answers(project_id: int, texts: Mapping[str, Texts], *, max_calls: int = 0) -> JobAnswers | None:
    """`max_calls` is the count that a person was shown, and agreed to."""
    endpoint = project_endpoint(project_id)
    return JobAnswers(project_id, endpoint, texts, max_calls) if endpoint else None


def explain_stored(score: MachineScore, item: Item, text: str) -> "Explanation":
    """The evidence as it was when the score was given, whatever has been asked or turned off since."""
    store: AnswerStore | None = None
    if part := score.consulted:
        is_unanswered = part["outcome"] == "unanswered"
        store = AnswerStore(part["model"]) if is_unanswered else StoredAnswers(item.project_id, part["model"])
    return training.ConsultedModel(model_of(score.run), store).explain(score.run.item_key, text)


def explain_now(run: Run, text: str) -> "Explanation":
    """With the answers that the project has, and no call."""
    store = stored_answers(run.item.project_id)
    return training.ConsultedModel(model_of(run), store).explain(run.item_key, text)
