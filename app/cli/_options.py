"""Flags that several commands share."""

import re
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
Dask = Annotated[
    str | None, Parameter(help="Spread fitness over Dask workers: local, or a scheduler's address.")
]
Grid = Annotated[list[str] | None, Parameter(help="Values to try, as KEY=A,B,C. May be repeated.")]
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


def read_grid(pairs: Sequence[str] | None) -> dict[str, list[str]]:
    """Where a value holds a comma, as in 10,000, semicolons can part the values instead."""
    grid = {}
    for key, text in read_settings(pairs).items():
        if ";" not in text and re.search(r"\d,0\d\d\b", text):
            raise InputError(f"Commas part the values of {key}, so write 10000, not 10,000.")
        words = text.strip("[]").split(";" if ";" in text else ",")
        grid[key] = [value for word in words if (value := word.strip().strip("\"'"))]
    return grid
