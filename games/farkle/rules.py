"""House rules. `standard` follows the farkle-simulation package; the presets name their sources."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, field_serializer

from ...common.errors import InputError, quoted, unknown
from ...common.settings import Settings, rules_from
from ...common.text import as_key, plain
from .dice import ALL_DICE
from .loaded_dice import MAX_SEATS, Hand, Loaded, hand_from, read_loaded
from .sets import Sets, is_a_word, read_sets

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
    """The defaults are the `standard` rules, and 0 turns a set off.

    The kernels and solvers refuse a new rule until `fast_paths.py` lists it for them.
    """

    target: int = Field(
        default=10_000, ge=1, le=MAX_TARGET, description="The score that ends the game."
    )
    single_one: Points = Field(default=100, description="Points for a lone 1.")
    single_five: Points = Field(default=50, description="Points for a lone 5.")
    triples: ByFace = Field(
        default=(1000, 200, 300, 400, 500, 600),
        description="Points for three 1s, 2s, 3s, 4s, 5s and 6s.",
    )
    of_a_kind: Literal["none", "add", "double", "flat"] | tuple[Points, ...] = Field(
        default="none",
        description="Four, five and six alike: none, add (2, 3, 4 × the triple), "
        "double (2, 4, 8 ×), flat, or three scores.",
    )
    straight: Points = Field(
        default=1000, description="Points for 1 2 3 4 5 6. 0 turns any set off."
    )
    three_pairs: Points = Field(
        default=750, description="Points for three pairs of different faces."
    )
    four_and_pair: Points = Field(default=0, description="Points for four alike with a pair.")
    two_triples: Points = Field(default=0, description="Points for two triples.")
    low_run: Points = Field(default=0, description="Points for 1 2 3 4 5.")
    high_run: Points = Field(default=0, description="Points for 2 3 4 5 6.")
    no_score: Points = Field(
        default=0, description="Points for all the dice if they score nothing else."
    )
    min_bank: Points = Field(default=0, description="The least that any turn may bank.")
    opening: Points = Field(default=0, description="The least that a player's first bank may be.")
    three_farkle_penalty: Points = Field(
        default=0, description="Points lost for three farkles in a row."
    )
    final_round: bool = Field(
        default=False, description="Once someone reaches the target, the others get one more turn."
    )
    must_roll_hot_dice: bool = Field(
        default=False, description="After keeping every die, you have to roll again."
    )
    dice: int = Field(default=ALL_DICE, ge=FEWEST_DICE, le=ALL_DICE, description="Five or six.")
    sets: Sets = Field(
        default=(), description="More sets, such as aaabb=750 for a full house, or 1234=400."
    )
    loaded: tuple[Loaded, ...] = Field(default=(), description="Dice that are not fair.")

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

    def hand_of(self, seat: int) -> Hand:
        return _hand(self.loaded, seat, self.dice)

    def check_dice_are_used(self, seats: int) -> None:
        """Raise InputError if some loaded dice are for a seat that is not at the table."""
        for entry in self.loaded:
            if entry.count and (entry.seat or 0) >= seats:
                raise InputError(
                    f"The loaded die {quoted(entry.name)} is for seat {entry.seat}, but seats "
                    f"count from 0, and with {seats} players the last is {seats - 1}."
                )

    @classmethod
    def _check_file(cls, values: Mapping[str, Any]) -> None:
        for key in sets if isinstance(sets := values.get("sets"), Mapping) else ():
            if as_key(key) in cls.model_fields or is_a_word(key):
                raise InputError(
                    f"The line `{key} = …` stands below [sets], so it is taken for a set of dice. "
                    "If it is a rule, move it above the line [sets]."
                )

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
            self.hand_of(seat)


_hand = lru_cache(maxsize=256)(hand_from)


RulesLike = Rules | str | Path | Mapping[str, Any]


def load_rules(rules: RulesLike = "standard") -> Rules:
    """Rules from a preset's name, a TOML file, or a mapping of keys."""
    return rules_from(Rules, rules, "farkle")
