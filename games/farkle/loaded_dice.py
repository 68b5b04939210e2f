"""Loaded and wild dice: the entries of the rule `loaded`, and the named ones that ship."""

import csv
import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from ...common.errors import InputError, quoted, unknown
from ...common.settings import Settings, settings_from, with_plain_keys
from ...common.text import plain
from ...data import FOLDER
from .dice import SIDES

MAX_SEATS = 8
MAX_ENTRIES = 60
WILD = 0
"""In place of a face, for one that stands for any."""


class Kind(NamedTuple):
    """One kind of die."""

    name: str
    weights: tuple[float, ...]
    wild: int | None = None

    def symbol(self, face: int) -> int:
        """What this face counts as."""
        return WILD if face == self.wild else face


FAIR = Kind("fair", (1.0,) * SIDES)
Hand = tuple[Kind, ...]
"""A seat's dice, in order of their names."""


class Loaded(Settings, frozen=True):
    """Some dice of one kind."""

    name: str = Field(min_length=1, max_length=40)
    weights: tuple[Annotated[float, Field(ge=0, le=1e9)], ...]
    count: int = Field(default=1, ge=0, le=99)
    wild: int | None = Field(default=None, ge=1, le=SIDES)
    seat: int | None = Field(default=None, ge=0, lt=MAX_SEATS)

    def _check(self) -> None:
        if len(self.weights) != SIDES:
            raise ValueError(f"weights needs one for each of six faces, not {len(self.weights)}")
        if not any(self.weights):
            raise ValueError("its weights are all 0, so it could show no face")
        if key_of(self.name) == FAIR.name and (len(set(self.weights)) > 1 or self.wild):
            raise ValueError("`fair` names the ordinary dice. Give this one another name")

    def kind(self) -> Kind:
        return FAIR if key_of(self.name) == FAIR.name else Kind(self.name, self.weights, self.wild)


def key_of(name: str) -> str:
    """What two spellings of a die's name share: `Devil's Head die` is `devilshead`."""
    return re.sub(r"[\W_]", "", re.sub(r"^die of | di(c?)e$", "", plain(name)))


@cache
def named_dice() -> dict[str, Kind]:
    """The dice of Kingdom Come: Deliverance, by key. docs/farkle.md gives their source."""
    _, *rows = csv.reader((FOLDER / "kingdom-come-dice.csv").read_text("utf-8").splitlines())
    return {
        key_of(name): Kind(name, tuple(map(float, weights)), int(wild) if wild else None)
        for name, *weights, wild in rows
    }


def read_loaded(given: Any) -> tuple[Loaded, ...]:
    """Loaded dice from a list of tables, from JSON, or from text such as `2 odd, lucky`."""
    if isinstance(given, str):
        given = _entries_in(given)
    entries = [given] if isinstance(given, Mapping) else given
    if not isinstance(entries, list | tuple) or len(entries) > MAX_ENTRIES:
        raise InputError(f"loaded is a list of up to {MAX_ENTRIES} tables, each under [[loaded]].")
    return tuple(_read_entry(entry, number) for number, entry in enumerate(entries, 1))


def _entries_in(text: str) -> Any:
    if text.lstrip().startswith(("[", "{")):
        try:
            return json.loads(text)
        except ValueError as error:
            raise InputError(f"loaded is not valid JSON: {error}.") from None
    pieces = [piece.strip() for piece in re.split(r"[,;+]", text) if piece.strip()]
    counted = [re.findall(r"(?s)^(?:(\d+)\s*(?:[x×*]\s)?\s*)?(.*)", piece)[0] for piece in pieces]
    return [{"name": name, "count": count or 1} for count, name in counted if plain(name) != "none"]


def _read_entry(entry: Any, number: int) -> Loaded:
    if isinstance(entry, Loaded):
        return entry
    if not isinstance(entry, Mapping | str):
        raise InputError(f"Loaded die {number} is {quoted(entry)}. Write it under [[loaded]].")
    values: dict[str, Any] = {"name": entry} if isinstance(entry, str) else with_plain_keys(entry)
    name = str(values.get("name", f"loaded {number}")).strip()
    if isinstance(weights := values.get("weights"), str):
        values["weights"] = re.findall(r"[^\s,;:\[\]%]+", weights)
    if weights is None:
        known = named_dice() | {FAIR.name: FAIR}
        if (kind := known.get(key_of(name))) is None and not values.get("wild"):
            reason = unknown("die", name, [each.name for each in known.values()])
            raise InputError(f"{reason} Or give its six `weights`.")
        values = {"wild": kind and kind.wild} | values | {"weights": (kind or FAIR).weights}
    return settings_from(Loaded, values | {"name": name}, f"the loaded die {quoted(name)}")


def hand_from(loaded: tuple[Loaded, ...], seat: int, size: int) -> Hand:
    """The seat's loaded dice, made up with fair ones. Raise InputError if they cannot be."""
    kinds: dict[str, Kind] = {}
    dice: list[Kind] = []
    for entry in (each for each in loaded if each.seat in (None, seat)):
        kind = kinds.setdefault(key_of(entry.name), entry.kind())
        if kind[1:] != entry.kind()[1:]:
            raise InputError(f"Two different dice are named {quoted(entry.name)}. Rename one.")
        dice += [kind] * entry.count
    if len(dice) > size:
        raise InputError(
            f"loaded gives seat {seat} {len(dice)} dice, but it rolls {size}. To choose among the "
            "dice that you own, use `ludogen farkle best-dice`."
        )
    return tuple(sorted(dice + [FAIR] * (size - len(dice)), key=lambda kind: kind.name))
