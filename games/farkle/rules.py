"""House rules. `standard` follows the farkle-simulation package; the presets name their sources."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, field_serializer

from ...common.errors import InputError, quoted, unknown
from ...common.settings import Settings
from ...common.text import plain
from .dice import ALL_DICE
from .loaded_dice import MAX_SEATS, Hand, Loaded, hand_from, read_loaded
from .sets import Sets, read_sets

MAX_TARGET = 1_000_000
LOWEST_SCORE, HIGHEST_SCORE = -MAX_TARGET, 2 * MAX_TARGET
"""The bounds on a position that someone describes."""
MAX_TURNS = 100_000
"""Players who never bank would never finish. After this many turns the highest score wins."""
FARKLES_FOR_PENALTY = 3
FEWEST_DICE = 5
OF_A_KIND = ("none", "add", "double", "flat")

Points = Annotated[int, Field(ge=0, le=100_000)]


def _read_scores(text: object) -> object:
    """Split text such as `1000, 200, 300` into its numbers. A list passes through."""
    return re.findall(r"[^\s,;\[\]]+", text) if isinstance(text, str) else text


ByFace = Annotated[tuple[Points, ...], BeforeValidator(_read_scores)]


class Rules(Settings, frozen=True):
    """The defaults are the `standard` rules, and 0 turns a set off. docs/farkle.md explains each.

    The kernels and solvers refuse a new rule until `fast_paths.py` lists it for them.
    """

    target: int = Field(default=10_000, ge=1, le=MAX_TARGET)
    single_one: Points = 100
    single_five: Points = 50
    triples: ByFace = (1000, 200, 300, 400, 500, 600)
    of_a_kind: Literal["none", "add", "double", "flat"] | tuple[Points, ...] = "none"
    straight: Points = 1000
    three_pairs: Points = 750
    four_and_pair: Points = 0
    two_triples: Points = 0
    low_run: Points = 0
    high_run: Points = 0
    no_score: Points = 0
    min_bank: Points = 0
    opening: Points = 0
    three_farkle_penalty: Points = 0
    final_round: bool = False
    must_roll_hot_dice: bool = False
    dice: int = Field(default=ALL_DICE, ge=FEWEST_DICE, le=ALL_DICE)
    sets: Sets = ()
    loaded: tuple[Loaded, ...] = ()

    @classmethod
    def _read(cls, key: str, value: Any) -> Any:
        if key == "sets":
            return read_sets(value)
        if key == "loaded":
            return read_loaded(value)
        if key == "of_a_kind":
            return cls._read_of_a_kind(value)
        return super()._read(key, value)

    @classmethod
    def _read_of_a_kind(cls, value: Any) -> Any:
        if isinstance(value, str) and not re.search(r"\d", value):
            if plain(value) not in OF_A_KIND:
                raise unknown("of_a_kind", value, [*OF_A_KIND, "or a list of three scores"])
            return plain(value)
        try:
            return TypeAdapter(ByFace).validate_python(super()._read("triples", value))
        except (InputError, ValidationError) as error:
            reason = str(error).partition("used: ")[2] or "it should list scores from 0 to 100,000."
            raise InputError(f"of_a_kind = {quoted(value)} cannot be used: {reason}") from None

    @field_serializer("sets")
    def _sets_as_table(self, sets: Sets) -> dict[str, int]:
        return dict(sets)

    def _hand(self, seat: int) -> Hand:
        return _hand(self.loaded, seat, self.dice)

    def _check(self) -> None:
        if len(self.triples) != 6:
            raise ValueError(
                "triples needs six scores, for three 1s up to three 6s, but has "
                f"{len(self.triples)}. Write each without a comma or a space inside it"
            )
        if not isinstance(self.of_a_kind, str) and len(self.of_a_kind) not in (self.dice - 3, 3):
            raise ValueError(
                "of_a_kind needs three scores, for four, five and six alike, but has "
                f"{len(self.of_a_kind)}"
            )
        for pattern, _ in self.sets:
            if len(pattern) > self.dice:
                raise ValueError(f"The set {pattern} needs more than the {self.dice} dice")
        for seat in range(MAX_SEATS if self.loaded else 0):
            self._hand(seat)


_hand = lru_cache(maxsize=256)(hand_from)


RulesLike = Rules | str | Path | Mapping[str, Any]


def load_rules(rules: RulesLike = "standard") -> Rules:
    """Rules from a preset's name, a TOML file, or a mapping of keys."""
    return Rules._load(rules, "farkle")
