"""Flags that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

from ...evolution._errors import InputError, quoted
from ...evolution._text import as_key, ungrouped


def _whole(_: Any, tokens: Sequence[Token]) -> int:
    try:
        return int(ungrouped(tokens[0].value))
    except ValueError:
        raise ValueError("it must be a whole number") from None


Whole = Annotated[int, Parameter(converter=_whole)]
MaybeWhole = Annotated[int | None, Parameter(converter=_whole)]

Json = Annotated[bool, Parameter(help="Print one JSON document.")]
Runs = Annotated[
    Path | None,
    Parameter(help="The folder of runs (default: data/runs).", env_var="LUDOGEN_RUNS"),
]
Threads = Annotated[MaybeWhole, Parameter(help="Threads to use (default: one for each core).")]
Direct = Annotated[bool, Parameter(help="Run the same nodes without Prefect.")]
Settings = Annotated[
    list[str] | None,
    Parameter(name="--set", help="Change one setting, as KEY=VALUE. May be repeated."),
]


def read_settings(pairs: Sequence[str] | None) -> dict[str, str]:
    """A later value wins, so that a command can be recalled and added to."""
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise InputError(f"Expected KEY=VALUE, as in trials=5000, but found {quoted(pair)}.")
        settings[as_key(key)] = value.strip().strip("\"'")
    return settings
