"""Flags that several commands share. Those of jobs come from their requests: see `flags.py`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

from ...common.errors import InputError
from ...common.numbers import read_real, read_whole


def _converter(read: Callable[[str], float]) -> Callable[[Any, Sequence[Token]], float]:
    """A reader of numbers, in the form that Cyclopts calls."""

    def convert(_: Any, tokens: Sequence[Token]) -> float:
        try:
            return read(tokens[0].value)
        except InputError as error:
            raise ValueError(f"{error}.") from None

    return convert


Whole = Annotated[int, Parameter(converter=_converter(read_whole))]
MaybeWhole = Annotated[int | None, Parameter(converter=_converter(read_whole))]
Real = Annotated[float, Parameter(converter=_converter(read_real))]

Json = Annotated[bool, Parameter(help="Print one JSON document.")]
Runs = Annotated[
    Path | None,
    Parameter(help="The folder of runs (default: data/runs).", env_var="LUDOGEN_RUNS"),
]

Direct = Annotated[bool, Parameter(help="Run the same nodes without Prefect.")]
PlayerName = Annotated[
    str, Parameter(help="A built-in name, run:NAME, run:NAME:PLAYER_ID, FILE.csv or FILE.py:Name.")
]
Rule = Annotated[
    list[str] | None, Parameter(help="Change one of the rules, as KEY=VALUE. May be repeated.")
]
