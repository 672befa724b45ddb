"""A user's file as bytes, text or an archive, within the stated limits."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from scoring.errors import InputError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 100 * MEGABYTE
# A workbook's XML is several times the size of the same rows as CSV.
MAX_UNPACKED_BYTES = 400 * MEGABYTE
MAX_PACKED_FILES = 2_000
MAX_ROWS = 500_000
MAX_LINES = 3_000_000  # Of a text file, where a response may have several and a row may be empty.
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000

StrPath = str | Path

# What English text is saved as, surest first. The library's own ranking takes short UTF-8 for a code page.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name} holds more than {limit // MEGABYTE} MB. Split it into smaller files.")


def read_file(path: StrPath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} could not be opened: {error.strerror}.") from error
    check_size(len(data), str(path))
    return data


def decode(data: bytes, name: str) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    text = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default="\0")
    if "\0" in str(text):
        raise InputError(f"{name} is not text that can be read. Save it again as UTF-8.")
    return str(text)


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_archive(data: bytes, name: str, limit: int = MAX_UNPACKED_BYTES) -> zipfile.ZipFile:
    """A zip file (XLSX, ODS and DOCX are such), once it is known to unpack within the limits."""
    with damaged(name):
        archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    if len(members) > MAX_PACKED_FILES:
        raise InputError(f"{name} holds more than {MAX_PACKED_FILES:,} files. Upload the one that you need.")
    check_size(sum(member.file_size for member in members), f"Unpacked, {name}", limit)
    return archive


@contextmanager
def damaged(name: str) -> Iterator[None]:
    """Turn whatever another library's parser raises into an error that says the file is damaged."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{name} could not be read. It is damaged, locked by a password, or of another kind. "
            "Open it and save it again."
        ) from error
