"""Keras models, their targets, training and export. Importing any of them loads TensorFlow, quietly."""

import os
from importlib import import_module

from revdict.preprocessing.errors import require_extra


def _load_tensorflow() -> None:
    """Its C++ code writes notices to standard error before it reads its own log level."""
    require_extra("train", "Training or using a Keras model", "tensorflow", "keras")
    os.environ["KERAS_BACKEND"] = "tensorflow"
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") != "3":
        return
    errors = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        tensorflow = import_module("tensorflow")
        tensorflow.config.list_physical_devices()
        tensorflow.get_logger().setLevel("ERROR")
    finally:
        os.dup2(errors, 2)
        os.close(errors)


_load_tensorflow()
