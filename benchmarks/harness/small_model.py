"""A real language model on loopback: llama.cpp's server, with a Llama-style model from the hub."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from benchmarks.harness.site import free_port
from scoring.cache import built_once
from scoring.meaning import Endpoint

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

_KEY = "a-key-for-this-test"
_START_SECONDS = 120


@contextmanager
def small_model(program: str) -> Iterator[Endpoint]:
    """`program` is the path of llama-server."""
    weights = built_once("language-model", f"{MODEL.partition('/')[2]}.gguf", _as_gguf)
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 4096 --api-key {_KEY}"
    command = [program, "--model", str(weights), "--no-warmup", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_up(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("llama-server did not start.")
                time.sleep(0.2)
            yield Endpoint(f"http://127.0.0.1:{port}/v1", MODEL, _KEY, timeout=180, parallel=1)
        finally:
            server.kill()


def _is_up(port: int) -> bool:
    with suppress(OSError):
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
    return False


def _as_gguf() -> bytes:
    """The hub has only safetensors. Matrices are quantised to 8 bits."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    folder = Path(
        snapshot_download(MODEL, allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"])
    )
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {each["content"] for each in tokenizer["added_tokens"]}
    with TemporaryDirectory() as draft:
        writer = gguf.GGUFWriter(Path(draft, "model.gguf"), "llama")
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(heads["q_proj"])
        writer.add_head_count_kv(heads["k_proj"])
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        writer.add_rope_freq_base(config["rope_theta"])
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("smollm")
        writer.add_token_list(tokens)
        writer.add_token_types(
            [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
        )
        writer.add_token_merges(
            [m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]]
        )
        writer.add_bos_token_id(config["bos_token_id"])
        writer.add_eos_token_id(config["eos_token_id"])
        writer.add_add_bos_token(False)
        writer.add_chat_template(chat["chat_template"])
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        for name, tensor in load_file(folder / "model.safetensors").items():
            array = tensor.float().numpy()
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring dimensions, where Transformers rotates a head's two halves.
                array = array.reshape(count, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
            kind = gguf.GGMLQuantizationType.Q8_0 if array.ndim == 2 else gguf.GGMLQuantizationType.F32
            renamed = f"{names.get_name(name.removesuffix('.weight'))}.weight"
            writer.add_tensor(renamed, gguf.quantize(array, kind), raw_dtype=kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return Path(draft, "model.gguf").read_bytes()
