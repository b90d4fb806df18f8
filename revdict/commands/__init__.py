"""The subcommands of `revdict`, and what they share with the two scripts."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from revdict.preprocessing.errors import RevdictError

Command = Callable[[Sequence[str]], int | None]


class Parser(argparse.ArgumentParser):
    """Reports a wrong option in one line."""

    def error(self, message: str) -> NoReturn:
        raise RevdictError(f"{message[:1].upper()}{message[1:]}. See '{self.prog} --help'.")


def run(command: Command, arguments: Sequence[str]) -> int:
    """Runs a command and gives its exit status. What a user can mend takes one line, with no traceback."""
    try:
        status = command(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except RevdictError as error:
        message = str(error)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        message = f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
    print("revdict:", " ".join(message.split()), file=sys.stderr)
    return 2
