"""The parameters of `train`."""

from dataclasses import dataclass
from typing import Annotated

from .. import parameters
from ..request import Kind, Parameter, Request


@dataclass(frozen=True, kw_only=True)
class TrainRequest(Request):
    """Train a net: by self-play for a game of your own, or else like the game's shipped `net`."""

    game: parameters.GameName = None
    budget: Annotated[
        str | float | None,
        Parameter("Train for this long, such as 5m. Your own game's rounds are sized to fit."),
    ] = None
    seats: parameters.Seats = None
    rounds: Annotated[
        int | None, Parameter("How many rounds the run should hold in all.", Kind.WHOLE)
    ] = None
    rules: parameters.Rules = None
    rule: parameters.Rule = None
    seed: parameters.Seed = None
    run: parameters.RunName = None
    settings: parameters.Settings = None
    time_limit: parameters.TimeLimit = None
    threads: parameters.Threads = None

    sweep: str | None = None
    variant: str | None = None
