"""Which dice to bring, from those that one owns."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ...common.errors import InputError
from ...common.settings import locate, read_toml, rules_folder, with_plain_keys
from ...common.threads import thread_count
from .loaded_dice import FAIR, Hand, Kind, Loaded, hand_from, read_loaded
from .loaded_solver import best_turn
from .rules import Rules, RulesLike

MAX_HANDS = 1000
"""The most hands of dice that are all tried. With more, a local search takes over."""
SHOWN_HANDS = 5


@dataclass(frozen=True)
class BestDice:
    """The dice to bring, and their best mean turn."""

    dice: dict[str, int]
    """The dice by name, with `fair` for ordinary ones."""
    turn_value: float
    exact: bool
    """Whether every choice was tried. Each one's value is exact either way."""
    runners_up: list[tuple[dict[str, int], float]]


def best_dice(rules: RulesLike, changes: Mapping[str, Any] = {}) -> BestDice:
    """The dice with the best mean turn. The rules' `loaded` lists all that one owns, as seat 0."""
    if isinstance(rules, str | Path):
        rules = read_toml(locate("rules", rules, rules_folder("farkle")))
    values = rules.model_dump() if isinstance(rules, Rules) else with_plain_keys(rules)
    values |= with_plain_keys(changes)
    entries = read_loaded(values.pop("loaded", ()))
    owned = Counter(hand_from(entries, 0, sum(each.count for each in entries)))
    if not owned.keys() - {FAIR}:
        raise InputError(
            "List the dice that you own under [[loaded]], or as --rule loaded=2 odd,lucky."
        )
    # Only whether there are wild faces has a bearing on the scoring.
    any_wild = [
        Loaded(name=kind.name, weights=kind.weights, wild=kind.wild) for kind in owned if kind.wild
    ]
    scoring = Rules(**values, loaded=tuple(any_wild[:1]))
    owned[FAIR] = scoring.dice
    kinds = sorted(owned, key=lambda kind: kind.name)
    hands = list(islice(_hands(kinds, owned, scoring.dice), MAX_HANDS + 1))
    is_exact = len(hands) <= MAX_HANDS
    found = _values(scoring, hands) if is_exact else _local_search(scoring, owned)
    ranked = [
        (dict(Counter(kind.name for kind in hand)), found[hand])
        for hand in sorted(found, key=lambda hand: -found[hand])[:SHOWN_HANDS]
    ]
    return BestDice(*ranked[0], exact=is_exact, runners_up=ranked[1:])


def _hands(kinds: list[Kind], owned: Mapping[Kind, int], size: int) -> Iterator[Hand]:
    if not size:
        yield ()
    for place, kind in enumerate(kinds if size else ()):
        for count in range(1, min(owned[kind], size) + 1):
            yield from (
                (kind,) * count + rest for rest in _hands(kinds[place + 1 :], owned, size - count)
            )


def _values(rules: Rules, hands: list[Hand]) -> dict[Hand, float]:
    pool = ThreadPoolExecutor(thread_count())
    try:
        return dict(
            zip(hands, pool.map(lambda hand: best_turn(rules, hand).value, hands), strict=True)
        )
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _local_search(rules: Rules, owned: Counter[Kind]) -> dict[Hand, float]:
    """Start from the best hand of one loaded kind, and change one die while that helps."""

    def as_hand(dice: list[Kind]) -> Hand:
        return tuple(sorted(dice[: rules.dice], key=lambda kind: kind.name))

    found = _values(rules, [as_hand([kind] * n + [FAIR] * rules.dice) for kind, n in owned.items()])
    while True:
        best = max(found, key=found.__getitem__)
        swaps = {
            as_hand([spare, *best[:place], *best[place + 1 :]]): None
            for spare in owned - Counter(best)
            for place in range(len(best))
        }
        if not (untried := [hand for hand in swaps if hand not in found]):
            return found
        found |= _values(rules, untried)
