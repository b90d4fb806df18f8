"""The transformer's memory of its training pairs."""

import json
import subprocess
import sys

import numpy as np
import pytest

from revdict.models.fitting import Examples, start_afresh
from revdict.models.memorizing import with_memory
from revdict.models.text_model import TextModel

GLOSSES = [f"{size} {kind}" for size in ("big", "small", "old") for kind in ("cat", "boat", "house", "tree")]
VECTORS = np.random.default_rng(0).normal(1, 1, (len(GLOSSES), 16)).astype(np.float32)
PREDICT = """
from pathlib import Path
from revdict.models.text_model import TextModel
print(TextModel.load(Path("model.keras")).predict(["boat, small", "tree old old"]).tolist())
"""


def remembering(true):
    """An untrained network, with the memory weighed on glosses whose vectors are `true`."""
    start_afresh(0)
    model = TextModel.build("transformer", {"en": GLOSSES * 9}, 16, unit="subwords", lemmas=False)
    ids = model.encode(GLOSSES)
    return with_memory(model, Examples(ids, VECTORS), ids, lambda found: float(np.mean((found - true) ** 2)))


def test_in_a_new_process_a_gloss_recalls_the_target_of_one_like_it(tmp_path):
    remembering(VECTORS).save(tmp_path / "model.keras")
    found = subprocess.check_output([sys.executable, "-c", PREDICT], cwd=tmp_path)
    assert np.array(json.loads(found)) == pytest.approx(VECTORS[[5, 11]], abs=0.2)


def test_a_memory_that_misleads_on_dev_is_not_used():
    mean = VECTORS.mean(axis=0)
    assert remembering(mean).predict(GLOSSES) - mean == pytest.approx(0, abs=0.02)
