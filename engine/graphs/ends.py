"""The three nodes at which every workflow meets the loop. They are declared, but never called."""

import polars as pl

from ...store.tables import PLAYERS
from ..columns import CHILDREN, RANKED
from ..node import node

_SCORED = [name for name in PLAYERS if name != "selected"]


@node("Players", gives=[*_SCORED, "genes", "sources"])
def players() -> None:
    """A generation, scored and ranked. Selection begins here."""


@node("Parents", needs={"players": RANKED}, gives=[*PLAYERS, "genes"])
def parents(players: pl.DataFrame) -> None:
    """The selected players, best first. They are stored, and breeding begins with them."""


@node("Children", needs={"children": CHILDREN}, gives=CHILDREN)
def children(children: pl.DataFrame) -> None:
    """The next generation. It needs a row for each place in the population."""


ENDS = (players, parents, children)
