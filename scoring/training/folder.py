"""A folder of models: their files, `models.json` to say which serves each item, and `report.json`."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from scoring.errors import InputError
from scoring.evaluation.report import report_json
from scoring.evaluation.results import Report
from scoring.training.results import Scorer, Training

_INDEX, _REPORT = "models.json", "report.json"


class Entry(Struct, frozen=True):
    file: Annotated[str, Meta(pattern=r"^[a-z0-9-]+\.model\Z")]
    prompt: str
    """By which a quiz export's columns are matched to items."""


class _Index(Struct):
    format: Literal[1]
    items: dict[str, Entry]


def prepare_folder(folder: Path) -> None:
    """Find out before the work whether its result can be kept."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / ".trial", b"").unlink()


def save_models(folder: Path, training: Training, reports: Mapping[str, Report]) -> None:
    """Models of other items that are in the folder stay there, and in its report."""
    before: dict[str, Entry] = {}
    with suppress(InputError):
        before = model_files(folder)
    files = dict(before)
    with _writing(folder):
        for item_id, trained in training.items.items():
            if item_id == (model := trained.model).item_ids[0]:
                data = model.to_bytes()
                label = re.sub(r"[^a-z0-9]+", "-", item_id.lower())[:40].strip("-") or "item"
                path = _write(folder / f"{label}-{hashlib.sha256(data).hexdigest()[:12]}.model", data)
                files |= entries(model, path.name)
        earlier = {item_id: report for item_id, report in _reports(folder).items() if item_id in files}
        _write(folder / _INDEX, msgspec.json.format(msgspec.json.encode(_Index(1, files))) + b"\n")
        _write(folder / _REPORT, report_json(earlier | dict(reports)))
        for name in {entry.file for entry in before.values()} - {entry.file for entry in files.values()}:
            (folder / name).unlink(missing_ok=True)


def entries(model: Scorer, file: str) -> dict[str, Entry]:
    return {item_id: Entry(file, model.item(item_id).prompt) for item_id in model.item_ids}


def model_files(folder: Path) -> dict[str, Entry]:
    """The file that holds each item's model."""
    try:
        return msgspec.json.decode((folder / _INDEX).read_bytes(), type=_Index).items
    except OSError as error:
        raise InputError(f"{folder} holds no models. Make them with `rubricate train --out`.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{folder / _INDEX} is damaged, or from a later release. Train again.") from error


def _reports(folder: Path) -> dict[str, Report]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        rows = msgspec.json.decode((folder / _REPORT).read_bytes())["items"]
        return {row["item"]: msgspec.convert(row, Report) for row in rows}
    return {}


def _write(path: Path, data: bytes) -> Path:
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(data)
    return draft.replace(path)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The folder {folder} could not be written: {error.strerror}.") from error
