"""Many calls, side by side and within a budget. No failure of the endpoint is raised."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from msgspec.structs import replace

from scoring.items import Progress
from scoring.meaning.language_model.endpoint import Endpoint, NoAnswer, UnusableReply
from scoring.meaning.language_model.queries import ClaimVerdict, Query, ask

# After so many failures in a row, the rest are not asked.
_MAX_FAULTS, _MAX_FAILURES = 5, 25
_SECONDS_BETWEEN_REPORTS = 0.5


class AnswerStore:
    """A `Consultant` that keeps its answers in memory. A subclass keeps them for longer, and hides names.

    With no endpoint it gives what it has, and notes what it lacks. Only the calls run on other threads.
    """

    def __init__(self, model: str, endpoint: Endpoint | None = None, max_calls: int | None = None) -> None:
        self.model, self._endpoint, self._max_calls = model, endpoint, max_calls
        self.calls = 0
        self.unanswered: Counter[str] = Counter()
        """How many responses got no answer, by the reason."""
        self._known: dict[str, ClaimVerdict] = {}
        self._faults = self._failures = 0
        self._stopped = ""

    def answers(self, queries: Sequence[Query], progress: Progress) -> Mapping[str, ClaimVerdict]:
        self._known |= self.recall(queries)
        wanted = {}
        for query in queries:
            claims = [c for c, key in zip(query.claims, query.keys, strict=True) if key not in self._known]
            if claims:
                wanted[query.text, *claims] = replace(query, claims=tuple(claims))
        if wanted and self._endpoint:
            self.announce(list(wanted.values()))
            self._ask(self._endpoint, list(wanted.values()), progress)
        return self._known

    def recall(self, queries: Sequence[Query]) -> Mapping[str, ClaimVerdict]:
        """The answers that were kept."""
        return {}

    def keep(self, query: Query, answers: Mapping[str, ClaimVerdict]) -> None:
        """Told of each answer as it comes, so that a job that is stopped loses none."""

    def announce(self, queries: Sequence[Query]) -> None:
        """Told of the calls before any is made."""

    def without_names(self, query: Query) -> str:
        return query.text

    def refusal(self) -> str:
        """Why no further call may be made. If it gives no reason, one is made."""
        return "the budget was spent" if self._max_calls is not None and self.calls >= self._max_calls else ""

    def _ask(self, endpoint: Endpoint, queries: Sequence[Query], progress: Progress) -> None:
        waiting = list(reversed(queries))
        running: dict[Future[dict[str, ClaimVerdict]], Query] = {}
        threads = ThreadPoolExecutor(endpoint.parallel)
        try:
            while running or (waiting and not self._stopped):
                while waiting and len(running) < endpoint.parallel and self._may_call():
                    query = waiting.pop()
                    running[threads.submit(ask, endpoint, query, self.without_names(query))] = query
                for future in wait(running, _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED).done:
                    self._take(running.pop(future), future)
                progress(1 - (len(waiting) + len(running)) / len(queries), "Asking the language model")
        finally:
            threads.shutdown(wait=False)
        self.unanswered.update([self._stopped] * len(waiting))

    def _may_call(self) -> bool:
        self._stopped = self._stopped or self.refusal()
        self.calls += not self._stopped
        return not self._stopped

    def _take(self, query: Query, future: "Future[dict[str, ClaimVerdict]]") -> None:
        try:
            answers = future.result()
        except NoAnswer as failure:
            self.unanswered[str(failure)] += 1
            self._failures += 1
            self._faults += not isinstance(failure, UnusableReply)
            if self._faults >= _MAX_FAULTS or self._failures >= _MAX_FAILURES:
                self._stopped = self._stopped or str(failure)
        else:
            self._faults = self._failures = 0
            self._known |= answers
            self.keep(query, answers)

    @property
    def shortfall(self) -> str:
        """A sentence on the responses that got no answer, if there are any."""
        reasons = "; ".join(f"{count:,} because {why}" for why, count in self.unanswered.most_common())
        return reasons and f"Responses with no answer from {self.model} keep the local findings: {reasons}."
