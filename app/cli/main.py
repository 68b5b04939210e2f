"""The entry point: the commands, and what happens when one fails."""

import argparse
import gc
import io
import logging
import os
import signal
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from ... import __version__
from ...common.children import NEW_OBJECTS_PER_COLLECTION
from ...common.errors import InputError, LudogenError
from ...common.notices import LOGGER
from ...common.threads import limited_to, read_threads
from .arena import arena
from .cribbage import cribbage
from .evolve import check, evolve
from .explain import explain
from .farkle import farkle
from .kingdomino import kingdomino
from .lab import lab
from .match import match
from .output import err
from .play import play
from .playtest import playtest
from .questions import query, sql
from .runs import runs
from .serve import serve
from .solve import solve
from .store import export, report
from .sweep import sweep
from .tournament import tournament
from .train import train
from .workflow import workflow

EXIT_ERROR = 2
# As a shell reports a death by a signal: 128 and the signal's number.
EXIT_INTERRUPTED, EXIT_BROKEN_PIPE = 130, 141
MAX_ERROR_LENGTH = 1000

app = App(
    name="ludogen",
    help="Breed strategies for tabletop games, and grade them against any known optimum.",
    help_epilogue="Any command takes --threads N (or LUDOGEN_THREADS), and --cache FOLDER (or "
    "LUDOGEN_CACHE) for solved tables.",
    version=__version__,
    default_parameter=Parameter(negative=(), show_default=False),
)
COMMANDS = (
    evolve,
    train,
    sweep,
    serve,
    lab,
    workflow,
    report,
    query,
    sql,
    export,
    match,
    play,
    tournament,
    arena,
    solve,
    explain,
    playtest,
    check,
)
for place, function in enumerate(COMMANDS):
    app.command(function, sort_key=place)
for group in (runs, farkle, cribbage, kingdomino):
    app.command(group)


def _print_with_notes(message: str, error: BaseException) -> None:
    err.print("\n".join([message, *getattr(error, "__notes__", [])]))


def _take_shared(arguments: Sequence[str]) -> tuple[int | None, list[str]]:
    """Apply --cache, and return --threads and the other arguments. Every command takes both."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--cache")
    parser.add_argument("--threads")
    try:
        taken, rest = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise InputError(f"{error.argument_name} needs a value.") from None
    if taken.cache:
        os.environ["LUDOGEN_CACHE"] = taken.cache
    return None if taken.threads is None else read_threads(taken.threads), rest


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit code."""
    try:
        threads, rest = _take_shared(arguments)
        with limited_to(threads), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: err.print(f"Warning: {message}")
            command, bound, _ = app.parse_args(rest, print_error=False, exit_on_error=False)
            return command(*bound.args, **bound.kwargs) or 0
    except CycloptsError as error:
        err.print(f"Error: {str(error)[:MAX_ERROR_LENGTH]} Add --help for the options.")
        return EXIT_ERROR
    except LudogenError as error:
        _print_with_notes(f"Error: {error}", error)
        return EXIT_ERROR
    except KeyboardInterrupt as error:
        _print_with_notes("Stopped.", error)
        return EXIT_INTERRUPTED


class _NoticePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        err.print(record.getMessage())


def main() -> None:
    gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
    LOGGER.addHandler(_NoticePrinter())
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False  # or Prefect's handler would print each notice again
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # cp1252 has no ♠, for one
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(EXIT_BROKEN_PIPE)  # piped into `head`
    if code == EXIT_INTERRUPTED:
        os._exit(code)  # a thread may still be inside a kernel, which cannot be interrupted
    gc.freeze()  # or Python would search every object once more on its way out
    sys.exit(code)
