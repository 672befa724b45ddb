"""The language model of the file commands, which the RUBRICATE_JUDGE_ variables turn on."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from tqdm import tqdm

from scoring.formats.entries import id_of
from scoring.formats.identities import identity_of
from scoring.formats.responses import ResponseFile
from scoring.grading.names import NamedPerson, without_identities
from scoring.meaning.language_model.asking import AnswerStore
from scoring.meaning.language_model.endpoint import Endpoint, endpoint_from_environment
from scoring.meaning.language_model.queries import ClaimVerdict, Query

ANSWERS = "answers.jsonl"
DEFAULT_BUDGET = 2_000


class _Line(Struct):
    model: str
    answers: dict[str, ClaimVerdict]


class FolderAnswers(AnswerStore):
    """Answers kept beside the models, so that scoring again makes no call. They hold no student's words."""

    def __init__(self, endpoint: Endpoint, budget: int, folder: Path, file: ResponseFile | None) -> None:
        super().__init__(endpoint.model, endpoint, budget)
        self._host, self._budget, self._path = endpoint.host, budget, folder / ANSWERS
        self._is_writable = True
        self._kept: dict[str, ClaimVerdict] = {}
        for text in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(ValueError):  # A line that a crash cut short is asked again.
                line = msgspec.json.decode(text, type=_Line)
                self._kept |= line.answers if line.model == self.model else {}
        self._authors = _authors(file) if file else {}

    def recall(self, queries: Sequence[Query]) -> Mapping[str, ClaimVerdict]:
        return self._kept

    def keep(self, query: Query, answers: Mapping[str, ClaimVerdict]) -> None:
        try:
            with self._path.open("ab") as file:
                file.write(b"\n" + msgspec.json.encode(_Line(self.model, dict(answers))))
        except OSError as error:
            if self._is_writable:
                _say(
                    f"The answers cannot be kept in {self._path} ({error.strerror}), so will be asked again."
                )
            self._is_writable = False

    def announce(self, queries: Sequence[Query]) -> None:
        count, left = len(queries), self._budget - self.calls
        _say(
            f"Item '{queries[0].item.id}': {count:,} in doubt. Asking {self.model} at {self._host} about "
            + (f"the {left:,} that --judge-budget allows." if left < count else "each.")
        )

    def without_names(self, query: Query) -> str:
        return without_identities(query.text, query.item, self._authors.get(query.typed, ()))


def add_budget_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--judge-budget",
        metavar="CALLS",
        type=int,
        default=DEFAULT_BUDGET,
        help="the most calls to the language model, if one is on; 0 only counts them (default: %(default)s)",
    )


@contextmanager
def language_model(
    args: argparse.Namespace, folder: Path, file: ResponseFile | None
) -> Iterator[FolderAnswers | None]:
    """None while it is off. Afterwards it says what went unanswered."""
    endpoint = endpoint_from_environment()
    store = FolderAnswers(endpoint, max(args.judge_budget, 0), folder, file) if endpoint else None
    yield store
    if store and store.shortfall:
        _say(store.shortfall)


def _authors(file: ResponseFile) -> dict[str, set[NamedPerson]]:
    """By the text that they typed."""
    authors = defaultdict(set)
    for entry, response in zip(file.entries, file.responses, strict=True):
        cells = file.table.rows[entry.row]
        student = identity_of(cells, file.table.header, file.columns)
        ids = (*student.identifiers.values(), id_of(cells, file.columns))
        authors[response.text].add(NamedPerson(student.name, ids))
    return authors


def _say(sentence: str) -> None:
    tqdm.write(sentence, file=sys.stderr)
