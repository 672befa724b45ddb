"""The pretrained encoder: a vector for a text, and one for each of its word pieces.

Only the encoder's own files are ever fetched. Texts are encoded on this machine.
"""

import hashlib
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scoring.cache import built_once, loaded_once
from scoring.errors import InputError
from scoring.items import Progress, no_progress
from scoring.pretrained.hub import fetch
from scoring.pretrained.vectors import Encoding, VectorCache

HUB_NAME = "Xenova/all-MiniLM-L6-v2"
VARIABLE = "RUBRICATE_ENCODER"
_NETWORK, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_WINDOW = 254
_CHUNK = 128
_REMEMBERED_TEXTS = 256  # A batch's offsets are asked for just after its vectors.
_WORTH_THREADS = 4  # texts
_LAYER_OUTPUT = re.compile(rb"/encoder/layer\.\d+/output/LayerNorm/Add_1_output_0")  # in an exported BERT
_NAME_IN_OUTPUT_IN_GRAPH = b"\x0a\x62\x3a"  # the tags of these fields in ONNX


class EncoderUnavailable(InputError):
    """The encoder can't be had here. The message says why, and what to do."""


class EncoderIdentity(Struct, frozen=True):
    name: str
    digest: str
    """SHA-256 of its files. Two encoders are the same when these agree, wherever they came from."""


class Encoder:
    """Safe to share between threads. A text's vectors never depend on the texts beside it."""

    def __init__(self, name: str, network: Path, tokenizer: Path) -> None:
        try:
            from tokenizers import Tokenizer

            digest = hashlib.sha256(network.read_bytes() + tokenizer.read_bytes()).hexdigest()
            # From a file, since a session keeps any bytes that it is given.
            self._session = onnx_session(
                built_once(
                    "encoder", f"{digest[:16]}.onnx", lambda: _with_middle_output(network.read_bytes())
                )
            )
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._pieces = lru_cache(_REMEMBERED_TEXTS)(lambda text: self._tokenizer.encode(encodable(text)))
            self._inputs = [field.name for field in self._session.get_inputs()]
            self.dimensions = len(self._encode("").vector)
        except Exception as error:  # Both libraries raise plain Exception.
            raise EncoderUnavailable(f"The encoder {name} could not be loaded: {_gist(error)}") from error
        self.identity = EncoderIdentity(name, digest)

    def encode(
        self, texts: Sequence[str], *, remember: bool = False, progress: Progress = no_progress
    ) -> list[Encoding]:
        """With `remember`, the vector cache is read and filled. The result is the same either way."""
        distinct = list(dict.fromkeys(texts))
        done: dict[str, Encoding] = {}
        with (
            VectorCache(self.identity.digest, self.dimensions, enabled=remember) as vectors,
            ExitStack() as stack,
        ):
            for start in range(0, len(distinct), _CHUNK):
                done |= vectors.get(distinct[start : start + _CHUNK])
            new = [text for text in distinct if text not in done]
            threads = ThreadPoolExecutor(cores())
            stack.callback(threads.shutdown, cancel_futures=True)
            # The threads read on while a chunk is stored.
            encodings = (threads.map if len(new) >= _WORTH_THREADS else map)(self._encode, new)
            for start in range(0, len(new), _CHUNK):
                progress(start / len(new), "Encoding responses")
                fresh = dict(zip(new[start : start + _CHUNK], encodings, strict=False))
                vectors.put(fresh)
                done |= fresh
        return [done[text] for text in texts]

    def vectors(self, texts: Sequence[str], *, remember: bool = False) -> NDArray[np.float32]:
        """One row of unit length for each text."""
        rows = np.empty((len(texts), self.dimensions), np.float32)
        for start in range(0, len(texts), 8 * _CHUNK):
            encodings = self.encode(texts[start : start + 8 * _CHUNK], remember=remember)
            rows[start : start + len(encodings)] = [encoding.vector for encoding in encodings]
        return rows

    def offsets(self, text: str) -> list[tuple[int, int]]:
        """Where in the text each row of its `Encoding.tokens` comes from."""
        return list(self._pieces(text).offsets[1:-1])

    def _encode(self, text: str) -> Encoding:
        # Never in batches: a quantised network's output varies with the rest of its batch.
        first, *pieces, last = self._pieces(text).ids
        starts = range(0, len(pieces) or 1, _WINDOW)
        windows = [self._run([first, *pieces[start : start + _WINDOW], last]) for start in starts]
        total = np.sum([window[0].sum(axis=0) for window in windows], axis=0)
        return Encoding.of(total, np.concatenate([window[:, 1:-1] for window in windows], axis=1))

    def _run(self, pieces: list[int]) -> NDArray[np.float32]:
        """The pieces' states at the last layer and at the middle one."""
        ids = np.array([pieces], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(None, {name: feed[name] for name in self._inputs})
        return np.concatenate([outputs[0], outputs[-1] if outputs[-1].ndim == 3 else outputs[0]])


def _with_middle_output(network: bytes) -> bytes:
    """The network, giving out its middle layer too. Where layers are named otherwise, the last stands in.

    Protocol buffers merge when they are joined, which spares loading the onnx package and parsing the file.
    """
    if not (layers := list(dict.fromkeys(_LAYER_OUTPUT.findall(network)))):
        return network
    addition: bytes = layers[(len(layers) - 1) // 2]
    for tag in _NAME_IN_OUTPUT_IN_GRAPH:
        addition = bytes([tag, len(addition)]) + addition
    return network + addition


def cores() -> int:
    """How many texts to read at once."""
    return min(os.cpu_count() or 1, 8)


def onnx_session(network: Path) -> Any:
    """A quiet session on one thread: one text to a thread is faster than one text across threads."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows has a channel that the variable does not close.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # It would keep what the longest texts took, and saves no time.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])


def load_encoder(identity: EncoderIdentity | None = None) -> Encoder:
    """The encoder in the folder that RUBRICATE_ENCODER names, or else the hub's, fetched once.

    Raises EncoderUnavailable if there is none, or if it is not the one that `identity` asks for.
    """
    setting = os.environ.get(VARIABLE, "")
    if setting.lower() == "off":
        raise EncoderUnavailable(f"The encoder is turned off ({VARIABLE}=off).")
    encoder = _from_folder(setting) if setting else _from_hub()
    if identity and identity.digest != encoder.identity.digest:
        raise EncoderUnavailable(
            f"The model was trained with another encoder ({identity.name}, {identity.digest[:12]}). "
            f"Set {VARIABLE} to that encoder's folder, or train again."
        )
    return encoder


@loaded_once
def _from_folder(setting: str) -> Encoder:
    folder = Path(setting).expanduser().resolve()
    if not ((folder / _NETWORK).is_file() and (folder / _TOKENIZER).is_file()):
        raise EncoderUnavailable(f"{VARIABLE} must name a folder that holds {_NETWORK} and {_TOKENIZER}.")
    return Encoder(folder.name, folder / _NETWORK, folder / _TOKENIZER)


@loaded_once
def _from_hub() -> Encoder:
    try:
        folder = fetch(HUB_NAME, [_NETWORK, _TOKENIZER])
    except InputError as error:
        advice = f"Connect to the internet once, or set {VARIABLE} to a folder that holds it."
        raise EncoderUnavailable(f"The encoder {error} {advice}") from error
    return Encoder(HUB_NAME, folder / _NETWORK, folder / _TOKENIZER)


def encodable(text: str) -> str:
    """The tokenizer refuses lone surrogates."""
    return text.encode(errors="replace").decode()


def _gist(error: Exception) -> str:
    return str(error).partition("\n")[0][:200]
