"""Natural language inference by a cross-encoder: whether a text entails another, contradicts it, or neither.

Only the model's own files are ever fetched. Texts are read on this machine.
"""

import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scoring.arrays import Floats
from scoring.cache import built_once
from scoring.errors import InputError
from scoring.pretrained import deberta
from scoring.pretrained.encoder import cores, encodable, onnx_session
from scoring.pretrained.hub import fetch, file_digest
from scoring.pretrained.unigram import UnigramTokenizer
from scoring.pretrained.vectors import Encoding, VectorCache

HUB_NAME = "cross-encoder/nli-deberta-v3-xsmall"
VARIABLE = "RUBRICATE_INFERENCE"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
ADAPTER_FOLDER = Path(__file__).parent / "adapters"

_FORMAT = 2
_MAX_PIECES = 192
_CONTRADICTS, _ENTAILS = 0, 1
_CHUNK, _REMEMBERED_PAIRS = 256, 20_000
_NO_PIECES = np.zeros((0, 1), np.int8)
_LOADING = threading.Lock()


class InferenceUnavailable(InputError):
    """The inference model can't be had here. The message says why, and what to do."""


class Inference(Struct, frozen=True, eq=False):
    """Probabilities. Forward reads from the source to the response, and reverse the other way."""

    entails_forward: float
    entails_reverse: float
    contradicts_forward: float
    contradicts_reverse: float
    summaries: Floats
    """The network's last layer, a row for each direction."""


class InferenceModel:
    """Safe to share between threads."""

    def __init__(self, folder: Path, adapters: tuple[str, ...] = ()) -> None:
        """`adapters` are of those that ship, which tune it to judge key ideas."""
        files = [path for path in sorted(ADAPTER_FOLDER.glob("*.safetensors")) if path.stem in adapters]
        if len(files) < len(adapters):
            raise InferenceUnavailable("This model's judge is from a later release. Upgrade Rubricate.")
        try:
            self.digest = file_digest(folder / WEIGHTS).hex()
            for file in files:
                self.digest = hashlib.sha256(self.digest.encode() + file.read_bytes()).hexdigest()
            name = f"inference-{_FORMAT}-{self.digest[:16]}.onnx"
            self._weights = deberta.Weights(folder / WEIGHTS, files)
            self._session = onnx_session(
                built_once("paraphrase", name, lambda: deberta.convert(self._weights))
            )
            self._tokenizer = _tokenizer(folder / TOKENIZER)
        except Exception as error:  # Each of the libraries raises plain Exception.
            raise InferenceUnavailable(
                f"The inference model could not be loaded ({type(error).__name__}). "
                f"Its folder must hold {WEIGHTS} and {TOKENIZER} of {HUB_NAME}."
            ) from error
        self._log_odds = lru_cache(_REMEMBERED_PAIRS)(self._read_pair)

    def infer(self, sections: Sequence[tuple[str, str]]) -> Inference:
        """From matching parts of a source and a response. A contradiction in any part is one in the whole."""
        chances, summaries = map(np.array, zip(*(self._run(*section) for section in sections), strict=True))
        sizes = [len(source) + len(response) for source, response in sections]
        entails = np.average(chances[:, :, _ENTAILS], axis=0, weights=sizes)
        contradicts = max(chances[:, :, _CONTRADICTS], key=sum)
        summary = np.average(summaries, axis=0, weights=sizes).astype(np.float32)
        return Inference(*entails.tolist(), *contradicts.tolist(), summaries=summary)  # type: ignore[misc]

    def log_odds(self, pairs: Sequence[tuple[str, str]], *, remember: bool = False) -> Floats:
        """For each premise and hypothesis, the log odds of entailment and of contradiction.

        With `remember`, the cache on disk is read and filled. The result is the same either way.
        """
        keys = {f"{premise}\0{hypothesis}": (premise, hypothesis) for premise, hypothesis in pairs}
        names = list(keys)
        done: dict[str, Encoding] = {}
        with VectorCache(self.digest, 1, enabled=remember) as disk, ThreadPoolExecutor(cores()) as threads:
            for start in range(0, len(names), _CHUNK):
                chunk = names[start : start + _CHUNK]
                done |= disk.get(chunk)
                missing = [name for name in chunk if name not in done]
                odds = threads.map(self._log_odds, map(keys.get, missing))
                fresh = {name: Encoding(each, _NO_PIECES) for name, each in zip(missing, odds, strict=True)}
                disk.put(fresh)
                done |= fresh
        return np.array([done["\0".join(pair)].vector for pair in pairs], np.float64).reshape(-1, 2)

    def _read_pair(self, pair: tuple[str, str]) -> NDArray[np.float32]:
        pieces = [self._tokenizer.pair(encodable(pair[0]), encodable(pair[1]), _MAX_PIECES)]
        logits = self._session.run(None, deberta.inputs(self._weights, pieces))[0][0]
        rest = [np.logaddexp.reduce(np.delete(logits, label)) for label in (_ENTAILS, _CONTRADICTS)]
        return np.array(logits[[_ENTAILS, _CONTRADICTS]] - rest, np.float32)

    def _run(self, source: str, response: str) -> tuple[Floats, Floats]:
        pairs = (source, response), (response, source)
        pieces = [self._tokenizer.pair(*pair, _MAX_PIECES) for pair in pairs]
        logits, summaries = self._session.run(None, deberta.inputs(self._weights, pieces))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True), summaries


def load_inference_model(adapters: tuple[str, ...] = ()) -> InferenceModel:
    folder = inference_folder()
    # Callers that arrive together would each load a copy of their own.
    with _LOADING:
        return _loaded(folder, adapters)


def inference_folder() -> Path:
    """The one that RUBRICATE_INFERENCE names, or else the hub's model, fetched once."""
    setting = os.environ.get(VARIABLE, "")
    if setting.lower() == "off":
        raise InferenceUnavailable(f"The inference model is turned off ({VARIABLE}=off).")
    try:
        return Path(setting).expanduser() if setting else fetch(HUB_NAME, [TOKENIZER, WEIGHTS])
    except InputError as error:
        advice = f"Connect to the internet once, or set {VARIABLE} to a folder that holds it."
        raise InferenceUnavailable(f"The inference model {error} {advice}") from error


_tokenizer = cache(UnigramTokenizer)  # The model shares it with its tuned forms.
_loaded = cache(InferenceModel)
