"""The peer: what a Python user would write with sentence-transformers. It runs in its own environment.

peer.py build FOLDER               encodes FOLDER/senses.json
peer.py search FOLDER DESCRIPTION  one look-up from a cold start
peer.py time FOLDER                times FOLDER/queries.json, one by one and as a batch
peer.py rank FOLDER                the top 100 words for each of FOLDER/queries.json
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer, util


def main(command: str, folder: Path, description: str = "") -> None:
    setup = json.loads((folder / "senses.json").read_bytes())
    senses = setup["senses"]
    model = SentenceTransformer(setup["model"], device="cpu", local_files_only=command != "build")
    if command == "build":
        texts = [f"{', '.join(words)}: {gloss}" for words, gloss in senses]
        np.save(folder / "vectors.npy", model.encode(texts))
        return
    vectors = torch.from_numpy(np.load(folder / "vectors.npy"))

    def search(descriptions: list[str], k: int = 10) -> list[list[str]]:
        found = util.semantic_search(model.encode(descriptions, convert_to_tensor=True), vectors, top_k=k)
        return [
            list(dict.fromkeys(w for hit in hits for w in senses[hit["corpus_id"]][0]))[:k] for hits in found
        ]

    if command == "search":
        print(search([description]))
        return
    queries = json.loads((folder / "queries.json").read_bytes())
    if command == "rank":
        print(json.dumps(search(queries, 100)))
        return
    search(queries[:2])
    times = []
    for query in queries[:200]:
        start = time.perf_counter()
        search([query])
        times.append(time.perf_counter() - start)
    start = time.perf_counter()
    search(queries)
    print(
        json.dumps({"warm": float(np.median(times)), "batch": (time.perf_counter() - start) / len(queries)})
    )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
