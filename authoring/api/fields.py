"""The limits on what a call may send."""

from typing import Annotated, Literal

from pydantic import Field

MAX_BATCH = 1_000
MAX_TEXT = 100_000

# A database cannot hold NUL.
_NO_NUL = r"^[^\x00]*$"

Text = Annotated[str, Field(max_length=MAX_TEXT, pattern=_NO_NUL)]
Label = Annotated[str, Field(max_length=180, pattern=_NO_NUL)]
Score = Annotated[float, Field(ge=-10_000, le=10_000, allow_inf_nan=False)]
Name = Annotated[Label, Field(pattern=r"\S")]
Format = Literal["csv", "xlsx"]
