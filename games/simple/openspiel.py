"""OpenSpiel's games, as simple games."""

from collections.abc import Hashable
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
from pydantic import create_model

from ...common.errors import InputError, missing_extra, unknown
from ...common.settings import Settings
from ...common.text import as_key
from ..abilities import provider_of
from ..game import AnyGame
from ..luck import Luck
from ..origin import OPENSPIEL, Origin, set_origin
from .abilities import SimpleAbilities
from .checks import MAX_MOVES
from .game import SimpleGame, SimultaneousGame
from .model import ForeignGame

_CANNOT_BE_CLONED = ("morpion_solitaire",)
"""OpenSpiel's copy of such a state points into freed memory, so its moves are played again."""
RESAMPLED = (
    *("bargaining", "blackjack", "euchre", "kuhn_poker", "leduc_poker", "oh_hell"),
    "universal_poker",
)
"""The games in which OpenSpiel can deal again what a seat has not seen. Some others offer to, but
copy the true state, which would let a search peek, or deal one that cannot be played."""
SEEDS = 2**31 - 1


def _pyspiel() -> Any:
    try:
        import pyspiel  # pyright: ignore[reportMissingImports]
    except ImportError:
        raise missing_extra(f"{OPENSPIEL}NAME", "openspiel") from None
    return pyspiel


class Position:
    """An OpenSpiel state that is never changed. Two are equal if they look and play alike."""

    def __init__(self, state: Any) -> None:
        self.state = state

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        state = self.state
        return state.current_player(), str(state), *state.legal_actions(), *state.returns()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return str(self.state)

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (str(self.state.get_game()), self.state.history())


class History(Position):
    """A state that is known by its moves, as its text may leave out what is hidden."""

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        return tuple(self.state.history())

    def __reduce__(self) -> tuple[Any, ...]:
        return History, (self.state,)


class Seen:
    """What one seat knows, which is its text. OpenSpiel needs the true state to deal another."""

    def __init__(self, state: Any, seat: int) -> None:
        self.true_state = state
        has_memory = state.get_game().get_type().provides_information_state_string
        describe = state.information_state_string if has_memory else state.observation_string
        self.text: str = describe(seat)
        self._key = self.text, state.current_player()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Seen) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return self.text

    def label(self, seat: int, move: int) -> str:
        return self.true_state.action_to_string(seat, move)

    def dealt_again(self, seat: int, luck: Luck) -> History:
        sampler = _pyspiel().UniformProbabilitySampler(luck.roll(SEEDS), 0.0, 1.0)
        return History(self.true_state.resample_from_infostate(seat, sampler))


def _spiel_state(state: Position | Seen) -> Any:
    return state.state if isinstance(state, Position) else state.true_state


@cache
def _loaded(description: str) -> Any:
    return _pyspiel().load_game(description)


def _replayed(description: str, history: list[int]) -> Position:
    state = _loaded(description).new_initial_state()
    for action in history:
        state.apply_action(action)
    return Position(state)


class OpenSpielGame(SimpleGame, ForeignGame):
    """Its moves are OpenSpiel's action numbers, and its rules that game's parameters."""

    def __init__(self, rules: Any = None) -> None:
        super().__init__(rules)
        given = self.rules.model_dump(include=self.rules.model_fields_set)
        # OpenSpiel lists a default for each parameter, but works out some from the others.
        self._load(changed := self.changed_rules())
        used = self._spiel.get_parameters()
        if overruled := {
            key: value for key, value in given.items() if used.get(key, value) != value
        }:
            self._load(changed | overruled)
        used = self._spiel.get_parameters()
        in_use = {key: used.get(key, value) for key, value in self.rules}
        self.rules = type(self.rules).model_construct(set(given), **in_use)

    def changed_rules(self) -> dict[str, Any]:
        listed = type(self.rules)().model_dump()
        return {key: value for key, value in self.rules if value != listed[key]}

    def _load(self, parameters: dict[str, Any]) -> None:
        pyspiel, name = _pyspiel(), self.name.removeprefix(OPENSPIEL)
        try:
            self._spiel = pyspiel.load_game(name, parameters)
        except (pyspiel.SpielError, IndexError) as error:
            raise InputError(f"OpenSpiel cannot load {self.name}: {error}") from None
        _refuse_other_kinds(kind := self._spiel.get_type())
        self.has_hide = kind.information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
        self.can_sample = not self.has_hide or name in RESAMPLED
        self.perfect_information = not self.has_hide  # pyright: ignore[reportAttributeAccessIssue]
        self._position = Position
        if self.has_hide or isinstance(self, SimultaneousGame):
            seats = range(self._spiel.num_players())
            is_shared = kind.utility == pyspiel.GameType.Utility.IDENTICAL
            self.teams = [tuple(seats)] if is_shared else [(seat,) for seat in seats]
            self._position, self.objective = History, "score"
        self.seats, self._is_replayed = self._spiel.num_players(), name in _CANNOT_BE_CLONED
        set_origin(self, Origin(source=f"OpenSpiel {version('open_spiel')} {self._spiel}"))
        self.max_moves = min(max(self._spiel.max_game_length(), SimpleGame.max_moves), MAX_MOVES)  # pyright: ignore[reportAttributeAccessIssue]

    def start(self, seats: int, luck: Luck) -> Position:
        return self._after_chance(self._spiel.new_initial_state(), luck)

    def to_move(self, state: Position | Seen) -> int | None:
        seat = _spiel_state(state).current_player()
        return seat if seat >= 0 else None

    def legal_moves(self, state: Position) -> list[int]:
        return state.state.legal_actions()

    def apply(self, state: Position, move: int, luck: Luck) -> Position:
        if self._is_replayed:
            return _replayed(str(self._spiel), [*state.state.history(), move])
        return self._after_chance(state.state.child(move), luck)

    def _after_chance(self, state: Any, luck: Luck) -> Position:
        while state.is_chance_node():
            state.apply_action(luck.choice(*zip(*state.chance_outcomes(), strict=True)))
        return self._position(state)

    def scores(self, state: Position | Seen) -> list[float]:
        """A seat may not know how the game stands."""
        return (
            state.state.returns()
            if isinstance(state, Position)
            else [0] * self._spiel.num_players()
        )

    def hide(self, state: Position | Seen, seat: int) -> Position | Seen:
        return Seen(_spiel_state(state), seat) if self.has_hide else state

    def sample(self, known: Position | Seen, seat: int, luck: Luck) -> Position:
        return known.dealt_again(seat, luck) if isinstance(known, Seen) else known

    def show(self, state: Position | Seen, seat: int) -> str:
        if isinstance(state, Position) and not state.state.is_terminal():
            return str(self.hide(state, seat))
        return str(state)

    def label(self, state: Position | Seen, seat: int, move: int) -> str:
        name = state.label if isinstance(state, Seen) else state.state.action_to_string
        return name(seat, move).strip()

    def observation(self, known: Position | Seen, seat: int) -> Any:
        state, kind = _spiel_state(known), self._spiel.get_type()
        if self.has_hide and kind.provides_information_state_tensor:
            return np.array(state.information_state_tensor(seat))
        if kind.provides_observation_tensor:
            shape = self._spiel.observation_tensor_shape()
            return np.reshape(state.observation_tensor(seat), shape)
        return str(known)

    def history(self, state: Position) -> Hashable:
        return tuple(state.state.history())


class SimultaneousOpenSpielGame(OpenSpielGame, SimultaneousGame):  # pyright: ignore[reportIncompatibleMethodOverride]
    def to_move(self, state: Position) -> list[int] | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        spiel = state.state
        if spiel.is_simultaneous_node():
            return [seat for seat in range(spiel.num_players()) if spiel.legal_actions(seat)]
        return None if spiel.is_terminal() else [spiel.current_player()]

    def legal_moves(self, state: Position, seat: int) -> list[int]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return state.state.legal_actions(seat)

    def apply(self, state: Position, moves: dict[int, int], luck: Luck) -> Position:  # pyright: ignore[reportIncompatibleMethodOverride]
        after = state.state.clone()
        if after.is_simultaneous_node():
            after.apply_actions([moves.get(seat, 0) for seat in range(after.num_players())])
        else:
            after.apply_action(*moves.values())
        return self._after_chance(after, luck)


@provider_of.register(OpenSpielGame)
class _Abilities(SimpleAbilities):
    def as_version_0_1_read_it(self) -> AnyGame:
        return type(self._game)(self._game.changed_rules())


def _refuse_other_kinds(kind: Any) -> None:
    kinds = _pyspiel().GameType
    for is_refused, reason in (
        (kind.dynamics == kinds.Dynamics.MEAN_FIELD, "its players are a crowd"),
        (kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC, "it draws its own chance"),
        (getattr(kind, "action_structs_only", False), "it cannot list its moves"),
        (not kind.default_loadable, "it needs a file or another game to load"),
    ):
        if is_refused:
            raise InputError(f"{OPENSPIEL}{kind.short_name} cannot be played here: {reason}.")


@cache
def openspiel_class(name: str) -> type[OpenSpielGame]:
    """The class for the game that follows `openspiel:`."""
    if "(" in name:
        raise InputError(f"Give the parameters of {OPENSPIEL}{name} as rules: --rule KEY=VALUE.")
    kinds = {kind.short_name: kind for kind in _pyspiel().registered_games()}
    if (kind := kinds.get(as_key(name))) is None:
        raise unknown("OpenSpiel game", name, kinds)
    _refuse_other_kinds(kind)
    fields: dict[str, Any] = {
        key: (type(default), default)
        for key, default in kind.parameter_specification.items()
        if isinstance(default, int | float | str) and key == as_key(key)
    }
    rules = create_model("Rules", __base__=Settings, **fields)
    is_simultaneous = kind.dynamics == _pyspiel().GameType.Dynamics.SIMULTANEOUS
    base: Any = SimultaneousOpenSpielGame if is_simultaneous else OpenSpielGame
    return type("OpenSpiel", (base,), {"name": OPENSPIEL + kind.short_name, "Rules": rules})
