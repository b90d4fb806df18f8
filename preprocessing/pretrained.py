"""Pretrained encoders of the BERT family, from Hugging Face by name or from a folder."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from revdict.preprocessing.arrays import Array
from revdict.preprocessing.errors import RevdictError

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")

# Each block's linear layers, and what a checkpoint calls them. Query, key and value are joined in one.
LINEAR_LAYERS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
_NORMS = {"mix_norm": "attention.output.LayerNorm", "down_norm": "output.LayerNorm"}


class Checkpoint(NamedTuple):
    """`weights` has `tokens`, `positions`, `norm.*`, and `N.LAYER.*` for block N; kernels are [in, out]."""

    weights: dict[str, Array]
    blocks: int
    heads: int
    epsilon: float
    tokenizer_json: str


class DownloadError(RevdictError):
    """A pretrained model that is not cached and can't be fetched."""


def load_checkpoint(name: str) -> Checkpoint:
    from safetensors.numpy import load_file

    config_file, tokenizer_file, weights_file = (_fetch(name, file) for file in _FILES)
    config = json.loads(config_file.read_bytes())
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise RevdictError(f"The encoder {name!r} is not a BERT model. Name one that is, such as a MiniLM.")
    stored = {_modern(key): value for key, value in load_file(weights_file).items()}
    weights = {
        "tokens": stored["embeddings.word_embeddings.weight"],
        "positions": stored["embeddings.position_embeddings.weight"]
        + stored["embeddings.token_type_embeddings.weight"][0],
        "norm.scale": stored["embeddings.LayerNorm.weight"],
        "norm.bias": stored["embeddings.LayerNorm.bias"],
    }
    blocks = config["num_hidden_layers"]
    for n in range(blocks):
        block = f"encoder.layer.{n}"
        for layer, parts in LINEAR_LAYERS.items():
            weights[f"{n}.{layer}.kernel"] = np.concatenate([stored[f"{block}.{p}.weight"] for p in parts]).T
            weights[f"{n}.{layer}.bias"] = np.concatenate([stored[f"{block}.{p}.bias"] for p in parts])
        for layer, part in _NORMS.items():
            weights[f"{n}.{layer}.scale"] = stored[f"{block}.{part}.weight"]
            weights[f"{n}.{layer}.bias"] = stored[f"{block}.{part}.bias"]
    weights = {key: np.ascontiguousarray(value, np.float32) for key, value in weights.items()}
    tokenizer = tokenizer_file.read_text(encoding="utf-8")
    return Checkpoint(weights, blocks, config["num_attention_heads"], config["layer_norm_eps"], tokenizer)


def compile_tokenizer(tokenizer_json: str, max_tokens: int) -> Any:
    """A tokenizer that cuts at `max_tokens` and doesn't pad."""
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_str(tokenizer_json)
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
    return tokenizer.compile()


def _modern(key: str) -> str:
    return key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _fetch(name: str, file: str) -> Path:
    """A file of the model. Once it is cached, the network is left alone."""
    if Path(name).is_dir() or not _HUB_NAME.fullmatch(name):
        if not (Path(name) / file).is_file():
            raise RevdictError(f"The encoder folder {name!r} has no {file}. It needs {', '.join(_FILES)}.")
        return Path(name) / file
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, file)
    try:
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))
    except Exception as error:  # the hub's client raises its own, its HTTP library's and the system's
        cause = type(error).__name__
        raise DownloadError(f"The encoder {name} can't be downloaded ({cause}). Try again online.") from error
