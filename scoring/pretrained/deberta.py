"""A DeBERTa-v3 classifier's published weights as an ONNX network, so that running it needs no PyTorch.

In this architecture (He, Liu, Gao and Chen, 2021) attention adds, to the match between two words, the match
of each with their distance. Dense layers are rounded to a byte a weight, in blocks, so that a row's result
does not depend on the rest of its batch.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scoring.arrays import Floats

LAYERS, HEADS, HEAD_WIDTH = 12, 6, 64
WIDTH = HEADS * HEAD_WIDTH
EPSILON = 1e-7
_BLOCK = 128
BUCKETS, _FARTHEST = 256, 511

_NETWORK = f"""
<ir_version: 9, opset_import: ["": 20, "com.microsoft": 1]>
classifier (float16[B, N, {WIDTH}] words, int64[D] buckets, int64[B, {HEADS}, N, N] distances)
    => (float[B, 3] logits, float[B, {WIDTH}] summary) {{
    by_head = Constant <value_ints = [0, 0, {HEADS}, {HEAD_WIDTH}]> ()
    joined = Constant <value_ints = [0, 0, {WIDTH}]> ()
    first = Constant <value_int = 0> ()
    mirrored = Transpose <perm = [0, 1, 3, 2]> (distances)
    state = Cast <to = 1> (words)
    STACK
    opening = Gather <axis = 1> (output{LAYERS - 1}, first)
    pooled = Gemm <transB = 1> (opening, pooler_weight, pooler_bias)
    summary = Gelu (pooled)
    logits = Gemm <transB = 1> (summary, classifier_weight, classifier_bias)
}}"""

# "@" stands for the layer's number, and INPUT for the output of the layer before.
_LAYER = """
    projected@ = {projection}
    query@, key@, value@ = Split <axis = -1, num_outputs = 3> (projected@)
    query_rows@ = Reshape (query@, by_head)
    key_rows@ = Reshape (key@, by_head)
    value_rows@ = Reshape (value@, by_head)
    queries@ = Transpose <perm = [0, 2, 1, 3]> (query_rows@)
    keys@ = Transpose <perm = [0, 2, 1, 3]> (key_rows@)
    values@ = Transpose <perm = [0, 2, 1, 3]> (value_rows@)
    near_keys@ = Gather <axis = 1> (distance_keys@, buckets)
    near_queries@ = Gather <axis = 1> (distance_queries@, buckets)
    word_word@ = com.microsoft.FusedMatMul <transB = 1> (queries@, keys@)
    query_distance@ = com.microsoft.FusedMatMul <transB = 1> (queries@, near_keys@)
    key_distance@ = com.microsoft.FusedMatMul <transB = 1> (keys@, near_queries@)
    forward@ = GatherElements <axis = 3> (query_distance@, distances)
    by_key@ = GatherElements <axis = 3> (key_distance@, mirrored)
    backward@ = Transpose <perm = [0, 1, 3, 2]> (by_key@)
    scores@ = Sum (word_word@, forward@, backward@)
    shares@ = Softmax (scores@)
    heads@ = MatMul (shares@, values@)
    head_rows@ = Transpose <perm = [0, 2, 1, 3]> (heads@)
    context@ = Reshape (head_rows@, joined)
    mixed@ = {mixing}
    attended@ = {norm} (mixed@, INPUT, attended_gain@, attended_shift@)
    wide@ = {widening}
    active@ = Gelu (wide@)
    narrow@ = {narrowing}
    output@ = {norm} (narrow@, attended@, output_gain@, output_shift@)
"""


class Weights:
    """The published file, read a part at a time. Most of it is the table of word pieces, and few are used."""

    def __init__(self, path: Path, adapters: Sequence[Path] = ()) -> None:
        """The mean of the low-rank adapters (Hu et al. 2022) is added to the weights, so it costs no time."""
        from safetensors.numpy import load_file

        self._path, self._adapters = path, list(map(load_file, adapters))
        self._word_norm = self.pair("deberta.embeddings.LayerNorm")

    def array(self, name: str) -> Floats:
        with self._open() as file:
            array: Floats = file.get_tensor(name).astype(np.float32, copy=False)
        return array

    def pair(self, name: str) -> tuple[Floats, Floats]:
        weight = self.array(f"{name}.weight")
        for factors in self._adapters:
            if f"{name}.up" in factors:
                up, down = (factors[f"{name}.{side}"].astype(np.float32) for side in ("up", "down"))
                weight += up @ down / len(self._adapters)
        return weight, self.array(f"{name}.bias")

    def words(self, pieces: Sequence[Sequence[int]]) -> Floats:
        with self._open() as file:
            table = file.get_slice("deberta.embeddings.word_embeddings.weight")
            rows = np.array([[table[piece] for piece in row] for row in pieces], np.float32)
        return _normalised(rows, *self._word_norm).astype(np.float16)

    def _open(self) -> Any:
        """For each read, since a file that stayed open would keep all that was read of it in memory."""
        from safetensors import safe_open

        return safe_open(self._path, "numpy")


def convert(weights: Weights) -> bytes:
    import onnx

    builder = _Builder(weights)
    layers = "".join(builder.layer(number) for number in range(LAYERS))
    network = onnx.parser.parse_model(_NETWORK.replace("STACK", layers))
    network.graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in builder.arrays.items())
    return bytes(network.SerializeToString())


def inputs(weights: Weights, pieces: Sequence[Sequence[int]]) -> dict[str, Any]:
    """What the network takes for rows of word pieces. Distances beyond 128 share buckets."""
    rows, length = len(pieces), len(pieces[0])
    signed = np.arange(1 - length, length)
    near = BUCKETS // 2
    far = near + np.ceil(np.log(np.maximum(abs(signed), near) / near) / np.log(_FARTHEST / near) * (near - 1))
    buckets = BUCKETS + np.sign(signed) * np.minimum(abs(signed), far)
    distances = np.subtract.outer(np.arange(length), np.arange(length)) + length - 1
    return {
        "words": weights.words(pieces),
        "buckets": buckets.astype(np.int64),
        "distances": np.tile(distances, (rows, HEADS, 1, 1)),
    }


class _Builder:
    """Gathers the network's arrays, working out beforehand whatever does not depend on the text."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._distances = _normalised(
            weights.array("deberta.encoder.rel_embeddings.weight"), *weights.pair("deberta.encoder.LayerNorm")
        )
        self.arrays: dict[str, Any] = {}
        self.arrays["pooler_weight"], self.arrays["pooler_bias"] = weights.pair("pooler.dense")
        self.arrays["classifier_weight"], self.arrays["classifier_bias"] = weights.pair("classifier")

    def layer(self, number: int) -> str:
        def pair(name: str) -> tuple[Floats, Floats]:
            return self._weights.pair(f"deberta.encoder.layer.{number}.{name}")

        query, key, value = (pair(f"attention.self.{name}_proj") for name in ("query", "key", "value"))
        scale = (3 * HEAD_WIDTH) ** -0.5
        query = query[0] * scale, query[1] * scale
        for name, (weight, bias) in (("queries", query), ("keys", key)):
            by_head = (self._distances @ weight.T + bias).reshape(-1, HEADS, HEAD_WIDTH).swapaxes(0, 1)
            self.arrays[f"distance_{name}{number}"] = by_head
        for name, norm in (("attended", "attention.output.LayerNorm"), ("output", "output.LayerNorm")):
            self.arrays[f"{name}_gain{number}"], self.arrays[f"{name}_shift{number}"] = pair(norm)
        source = f"output{number - 1}" if number else "state"
        text = _LAYER.format(
            projection=self._dense(source, *map(np.concatenate, zip(query, key, value, strict=True))),
            mixing=self._dense(f"context{number}", *pair("attention.output.dense")),
            widening=self._dense(f"attended{number}", *pair("intermediate.dense")),
            narrowing=self._dense(f"active{number}", *pair("output.dense")),
            norm=f"com.microsoft.SkipLayerNormalization <epsilon = {EPSILON}>",
        )
        return text.replace("@", str(number)).replace("INPUT", source)

    def _dense(self, source: str, weight: Floats, bias: Floats) -> str:
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        steps = np.abs(blocks).max(axis=2) / 127
        self.arrays[f"{source}_weight"] = (np.rint(blocks / steps[..., None]) + 128).astype(np.uint8)
        self.arrays[f"{source}_steps"], self.arrays[f"{source}_bias"] = steps, bias
        shape = f"N = {len(weight)}, K = {weight.shape[1]}, block_size = {_BLOCK}"
        arguments = f'{source}, {source}_weight, {source}_steps, "", "", {source}_bias'
        return f"com.microsoft.MatMulNBits <{shape}, bits = 8, accuracy_level = 4> ({arguments})"


def _normalised(rows: Floats, gain: Floats, shift: Floats) -> Floats:
    spread = np.sqrt(rows.var(axis=-1, keepdims=True) + EPSILON)
    normalised: Floats = (rows - rows.mean(axis=-1, keepdims=True)) / spread * gain + shift
    return normalised
