"""The stored form of a model: JSON and arrays behind a checksum. Nothing in it is ever executed.

    "RUBRICATE MODEL\\n" | SHA-256 of the rest | one line of JSON (format, kind, content) | the arrays' bytes

In the JSON an array is its element type, shape and offset among those bytes.
"""

import hashlib
import math
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
import numpy as np
from msgspec import Meta, Struct

from scoring.errors import InputError, damaged_model

FORMAT = 3

_MAGIC = b"RUBRICATE MODEL\n"
_BODY = len(_MAGIC) + hashlib.sha256().digest_size
_ALIGNMENT = 8
_Count = Annotated[int, Meta(ge=0, lt=2**40)]
_Content = TypeVar("_Content", bound=Struct)


class _Header(Struct):
    format: int
    kind: str = ""
    content: msgspec.Raw = msgspec.Raw(b"null")


class _Array(Struct):
    dtype: Literal["|i1", "|u1", "<i2", "<u2", "<i4", "<i8", "<f2", "<f4", "<f8"]
    shape: tuple[_Count, ...]
    offset: _Count


def pack(kind: str, content: Struct) -> bytes:
    """Store a Struct whose fields are JSON data, other Structs and numpy arrays."""
    arrays = bytearray()
    references: dict[int, _Array] = {}

    def set_aside(value: Any) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in references:  # Items may share an array.
            array = value.astype(value.dtype.newbyteorder("<"))
            arrays.extend(bytes(-len(arrays) % _ALIGNMENT))
            references[id(value)] = _Array(array.dtype.str, array.shape, len(arrays))
            arrays.extend(array.tobytes())
        return references[id(value)]

    encoded = msgspec.json.encode(content, enc_hook=set_aside)
    header = msgspec.json.encode(_Header(FORMAT, kind, msgspec.Raw(encoded)))
    body = header + b"\n" + arrays
    return _MAGIC + hashlib.sha256(body).digest() + body


def kind_of(data: bytes) -> str:
    return _open(data)[0].kind


def unpack(data: bytes, kind: str, content: type[_Content]) -> _Content:
    """For any bytes, either the Struct or an InputError."""
    header, rest = _open(data)
    arrays = bytes(rest)  # A copy starts at an aligned address.
    if header.kind != kind:
        raise InputError(f"This model is for {header.kind[:40]!r} items, not {kind!r} ones.")

    def take(annotation: Any, value: object) -> object:
        reference = msgspec.convert(value, _Array)
        flat = np.frombuffer(arrays, reference.dtype, math.prod(reference.shape), reference.offset)
        if "floating" in str(get_args(annotation)) and flat.dtype.kind != "f":
            raise ValueError("expected an array of fractions")
        if "integer" in str(get_args(annotation)) and flat.dtype.kind == "f":
            raise ValueError("expected an array of whole numbers")
        if not np.isfinite(flat).all():
            raise ValueError("an array holds something that is not a number")
        return flat.reshape(reference.shape)

    try:
        return msgspec.json.decode(header.content, type=content, dec_hook=take)
    except (ValueError, ArithmeticError, LookupError, RecursionError) as error:
        raise damaged_model(str(error)) from error


def _open(data: bytes) -> tuple[_Header, memoryview]:
    if not data.startswith(_MAGIC):
        raise InputError("This is not a Rubricate model.")
    whole = memoryview(data)
    end = data.find(b"\n", _BODY)
    if hashlib.sha256(whole[_BODY:]).digest() != data[len(_MAGIC) : _BODY] or end < 0:
        raise damaged_model("its checksum is wrong")
    try:
        header = msgspec.json.decode(whole[_BODY:end], type=_Header)
    except (ValueError, RecursionError) as error:
        raise damaged_model(str(error)) from error
    if not 1 <= header.format <= FORMAT:
        raise InputError(
            f"This model has format {header.format}, and this release reads formats 1 to {FORMAT}. "
            "Upgrade Rubricate to use it."
        )
    return header, whole[end + 1 :]
