"""The parameters of `sweep-nets`."""

from dataclasses import dataclass

from ..parameters import GridRequest


@dataclass(frozen=True, kw_only=True)
class NetSweepRequest(GridRequest):
    """Train cribbage nets to discard in many ways, and rank them.

    With no options it varies one choice at a time. The settings are encoding, kind, layers,
    transfer, trainer, signal, iterations, rounds and deals.
    """
