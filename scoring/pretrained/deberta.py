"""A DeBERTa-v3 classifier's published weights as an ONNX network, so that running it needs no PyTorch.

In this architecture (He, Liu, Gao and Chen, 2021) attention adds, to the match between two words, the match
of each with their distance. Dense layers are rounded to a byte a weight, in blocks, so that a row's result
does not depend on the rest of its batch.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scoring.arrays import Floats, Integers

LAYERS, HEADS, HEAD_WIDTH = 12, 6, 64
WIDTH = HEADS * HEAD_WIDTH
EPSILON = 1e-7
_BLOCK = 128
BUCKETS, _FARTHEST = 256, 511

_NETWORK = f"""
<ir_version: 9, opset_import: ["": 20, "com.microsoft": 1]>
classifier (int64[B, N] pieces, int64[D] buckets, int64[B, {HEADS}, N, N] distances)
    => (float[B, 3] logits, float[B, {WIDTH}] summary) {{
    by_head = Constant <value_ints = [0, 0, {HEADS}, {HEAD_WIDTH}]> ()
    joined = Constant <value_ints = [0, 0, {WIDTH}]> ()
    first = Constant <value_int = 0> ()
    mirrored = Transpose <perm = [0, 1, 3, 2]> (distances)
    halves = Gather (words, pieces)
    state = Cast <to = 1> (halves)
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


def convert(weights_file: Path, adapter_files: Sequence[Path] = ()) -> bytes:
    """The mean of the low-rank adapters (Hu et al. 2022) is added to the weights, so it costs no time."""
    import onnx
    from safetensors.numpy import load_file

    weights = load_file(weights_file)
    for factors in map(load_file, adapter_files):
        for name in (key.removesuffix(".up") for key in factors if key.endswith(".up")):
            up, down = (factors[f"{name}.{side}"].astype(np.float32) for side in ("up", "down"))
            weights[f"{name}.weight"] += up @ down / len(adapter_files)
    builder = _Builder(weights)
    layers = "".join(builder.layer(number) for number in range(LAYERS))
    network = onnx.parser.parse_model(_NETWORK.replace("STACK", layers))
    network.graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in builder.arrays.items())
    return bytes(network.SerializeToString())


def inputs(pieces: Integers) -> dict[str, Integers]:
    """What the network takes for rows of word pieces. Distances beyond 128 share buckets."""
    rows, length = pieces.shape
    signed = np.arange(1 - length, length)
    near = BUCKETS // 2
    far = near + np.ceil(np.log(np.maximum(abs(signed), near) / near) / np.log(_FARTHEST / near) * (near - 1))
    buckets = BUCKETS + np.sign(signed) * np.minimum(abs(signed), far)
    distances = np.subtract.outer(np.arange(length), np.arange(length)) + length - 1
    return {
        "pieces": pieces,
        "buckets": buckets.astype(np.int64),
        "distances": np.tile(distances, (rows, HEADS, 1, 1)),
    }


class _Builder:
    """Gathers the network's arrays, working out beforehand whatever does not depend on the text."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self._weights = weights
        self._distances = self._normalised("encoder.rel_embeddings", "encoder.LayerNorm")
        words = self._normalised("embeddings.word_embeddings", "embeddings.LayerNorm")
        self.arrays: dict[str, Any] = {"words": words.astype(np.float16)}
        self.arrays["pooler_weight"], self.arrays["pooler_bias"] = self._pair("pooler.dense")
        self.arrays["classifier_weight"], self.arrays["classifier_bias"] = self._pair("classifier")

    def layer(self, number: int) -> str:
        def pair(name: str) -> tuple[Floats, Floats]:
            return self._pair(f"deberta.encoder.layer.{number}.{name}")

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

    def _pair(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _normalised(self, table: str, norm: str) -> Floats:
        rows = self._weights[f"deberta.{table}.weight"]
        gain, shift = self._pair(f"deberta.{norm}")
        spread = np.sqrt(rows.var(axis=1, keepdims=True) + EPSILON)
        normalised: Floats = (rows - rows.mean(axis=1, keepdims=True)) / spread * gain + shift
        return normalised
