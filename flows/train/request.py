"""The parameters of `train`."""

from dataclasses import dataclass
from typing import Annotated

from .. import parameters
from ..request import Kind, Parameter, Request


@dataclass(frozen=True, kw_only=True)
class TrainRequest(Request):
    """Train a net like the game's shipped `net`, and keep its best round."""

    game: Annotated[str | None, Parameter("farkle, cribbage or kingdomino.", positional=True)] = (
        None
    )
    rounds: Annotated[
        int | None, Parameter("How many rounds the run should hold in all.", Kind.WHOLE)
    ] = None
    rules: parameters.Rules = None
    rule: parameters.Rule = None
    seed: parameters.Seed = None
    run: parameters.RunName = None
    settings: parameters.Settings = None
    time_limit: parameters.TimeLimit = None

    sweep: str | None = None
    variant: str | None = None
