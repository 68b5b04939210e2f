"""The errors that Ludogen raises on purpose. Each message names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class LudogenError(Exception):
    """Something the user can put right. The command line prints it without a traceback."""

    def __init__(self, message: str = "", *, on_page: str | None = None) -> None:
        """`on_page` says the same to someone in a browser, if the message names a flag."""
        super().__init__(message)
        self.on_page = on_page or message


class InputError(LudogenError, ValueError):
    """An argument, a setting or a file that the user wrote cannot be used."""


class StoreError(LudogenError):
    """A run's folder is busy, damaged or cannot be written."""


class ProblemError(LudogenError):
    """A problem or a workflow broke its contract, such as by scoring a player as NaN."""


class OutOfTimeError(LudogenError):
    """A time limit passed in the middle of a piece of work."""


def quoted(text: object, limit: int = 60) -> str:
    """Echo what the user gave, cut short so that a pasted file cannot bury the message."""
    shown = repr(text)
    return shown if len(shown) <= limit else shown[:limit] + "…"


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    choices = list(known)
    close = get_close_matches(name[:100], choices, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    listed = ", ".join(choices[:30]) + (", …" if len(choices) > 30 else "")
    return InputError(
        f"Unknown {kind} {quoted(name)}.{hint} "
        + (f"Choose from: {listed}." if choices else "There are none yet.")
    )


def would_overwrite(file: object) -> InputError:
    return InputError(f"{file} exists, and may hold your work. Delete it, or name another.")


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f"{feature} needs the `{extra}` extra. In your clone, run: pip install '.[{extra}]'"
    )
