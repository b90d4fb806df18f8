"""Refuses to build from a checkout whose links became plain files. The metadata is in pyproject.toml."""

from pathlib import Path

from setuptools import setup

if not all(
    (Path(__file__).parent / "revdict" / name).is_dir() for name in ("graph", "models", "preprocessing")
):
    raise SystemExit(
        "This checkout was made without symbolic links, so revdict/graph, revdict/models and "
        "revdict/preprocessing are missing. Clone again with: git clone -c core.symlinks=true"
    )

setup()
