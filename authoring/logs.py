"""Log lines that hold no student's text."""

import logging
import traceback
from typing import Any


class PrivateFormatter(logging.Formatter):
    """Shows an exception's type and where it arose, but not its message, which may quote a response."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        # Another handler may have left its own rendering of the exception on the record.
        record.exc_text = None
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        lines = []
        seen: list[BaseException] = []
        error = ei[1]
        while error is not None and error not in seen:
            seen.append(error)
            lines.append(f"{type(error).__module__}.{type(error).__qualname__} at\n")
            lines.extend(traceback.format_tb(error.__traceback__))
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()
