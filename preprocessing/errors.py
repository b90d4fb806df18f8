"""The errors that users can act on. Each message is one line: the cause, then the next step."""

from importlib.util import find_spec


class RevdictError(Exception):
    """Bad input or a missing resource. Commands print the message and exit with status 2."""


class DescriptionError(RevdictError):
    """A description that can't be searched for. In a batch it fails that description alone."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Stop with the install command unless all of `modules` can be imported."""
    if not all(find_spec(module) for module in modules):
        raise RevdictError(f"{purpose} needs the '{extra}' extra. In a clone, run: pip install '.[{extra}]'")
