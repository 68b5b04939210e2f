"""Flags that several commands share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

from ...common.errors import InputError
from ...common.key_values import read_settings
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
Threads = Annotated[MaybeWhole, Parameter(help="Threads to use (default: one for each core).")]
Dask = Annotated[
    str | None, Parameter(help="Spread fitness over Dask workers: local, or a scheduler's address.")
]
OwnWorkflow = Annotated[
    str | None, Parameter(help="Your own steps in place of the stock ones, as FILE.py:Name.")
]
Rule = Annotated[
    list[str] | None, Parameter(help="Change one of the rules, as KEY=VALUE. May be repeated.")
]
Grid = Annotated[list[str] | None, Parameter(help="Values to try, as KEY=A,B,C. May be repeated.")]
Direct = Annotated[bool, Parameter(help="Run the same nodes without Prefect.")]
Settings = Annotated[
    list[str] | None,
    Parameter(name="--set", help="Change one setting, as KEY=VALUE. May be repeated."),
]


GameName = Annotated[
    str,
    Parameter(
        help="farkle, cribbage, kingdomino, FILE.py:Name, openspiel:NAME or an installed game."
    ),
]
PlayerName = Annotated[
    str, Parameter(help="A built-in name, run:NAME, run:NAME:PLAYER_ID, FILE.csv or FILE.py:Name.")
]
Rounds = Annotated[MaybeWhole, Parameter(help="How many rounds the run should hold in all.")]
RunName = Annotated[str | None, Parameter(help="The run's name. A stored run resumes.")]
Seed = Annotated[MaybeWhole, Parameter(help="The same seed gives the same run (default: 0).")]
TimeLimit = Annotated[str | None, Parameter(help="Stop cleanly after this long, such as 30m.")]


@Parameter(name="*")
@dataclass(frozen=True)
class GameRules:
    """The flags that choose a game's rules.

    Parameters
    ----------
    rules
        A preset or a TOML file (default: a stored player's own, or else standard).
    rule
        Change one rule, as KEY=VALUE, such as target=5000. May be repeated.
    harmony
        Kingdomino: 5 points for no discards.
    middle
        Kingdomino: 10 points for a castle in the centre.
    duel
        Kingdomino: Mighty Duel, two players on 7×7.
    """

    rules: str | None = None
    rule: list[str] | None = None
    harmony: bool = False
    middle: bool = False
    duel: bool = False

    def changes(self) -> dict[str, Any]:
        flags = {"harmony": self.harmony, "middle": self.middle, "size": self.duel and 7}
        return {key: value for key, value in flags.items() if value} | read_settings(self.rule)
