"""The sentence encoder at run time: ONNX Runtime over the arrays that `export.py` makes."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import onnxruntime

from revdict.hybrid.threads import on_all_cores
from revdict.preprocessing.arrays import Array, Arrays, unit
from revdict.preprocessing.pretrained import compile_tokenizer

MAX_TOKENS = 256
MAX_SENSE_TOKENS = 64
_BATCH_TOKENS = 192  # larger batches are no faster, and take more memory


def open_model(model: Array) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole batches run side by side, which wastes less
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # they keep what each shape needed
    # The graph is fused already, and the runtime's fused residual norm is the slower one.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model.tobytes(), options, providers=["CPUExecutionProvider"])


class Encoder:
    def __init__(self, arrays: Arrays) -> None:
        self._session = open_model(arrays["model"])
        self._tokenizer = compile_tokenizer(arrays["tokenizer"].tobytes().decode(), MAX_TOKENS)
        self._tokens, self._steps = arrays["tokens"], arrays["token_steps"]
        self._positions = arrays["positions"]
        self.size: int = self._tokens.shape[1]

    def tokenize(self, text: str, limit: int = MAX_TOKENS) -> list[int]:
        """Token ids, cut to `limit` with the closing token kept."""
        ids = self._tokenizer.encode(text, encode_special_tokens=True).ids
        return ids if len(ids) <= limit else [*ids[: limit - 1], ids[-1]]

    def encode(self, texts: Sequence[str], limit: int = MAX_TOKENS) -> Array:
        """A unit vector for each text."""
        return self.encode_tokens([self.tokenize(text, limit) for text in texts])

    def encode_tokens(self, ids: Sequence[list[int]], threads: int = 64) -> Array:
        """Texts of one length share a batch, so nothing is padded."""
        by_length = defaultdict(list)
        for i, tokens in enumerate(ids):
            by_length[len(tokens)].append(i)
        batches = []
        for length, places in by_length.items():
            step = max(1, _BATCH_TOKENS // length)
            batches += [places[i : i + step] for i in range(0, len(places), step)]
        vectors = np.empty((len(ids), self.size), np.float32)

        def run(places: list[int]) -> None:
            tokens = np.array([ids[i] for i in places])
            embedded = self._tokens[tokens] * self._steps[tokens] + self._positions[: tokens.shape[1]]
            vectors[places] = self._session.run(None, {"embedded": embedded})[0]

        on_all_cores(run, batches, threads)
        return unit(vectors)
