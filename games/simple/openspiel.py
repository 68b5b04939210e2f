"""OpenSpiel's turn-based games with nothing hidden, as simple games."""

from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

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
from .game import SimpleGame
from .model import LabelsMoves

_CANNOT_BE_CLONED = ("morpion_solitaire",)
"""OpenSpiel's copy of such a state points into freed memory, so its moves are played again."""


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


@cache
def _loaded(description: str) -> Any:
    return _pyspiel().load_game(description)


def _replayed(description: str, history: list[int]) -> Position:
    state = _loaded(description).new_initial_state()
    for action in history:
        state.apply_action(action)
    return Position(state)


class OpenSpielGame(SimpleGame, LabelsMoves):
    """Its moves are OpenSpiel's action numbers, and its rules that game's parameters."""

    perfect_information = True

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
        _refuse_other_kinds(self._spiel.get_type())
        self.seats, self._is_replayed = self._spiel.num_players(), name in _CANNOT_BE_CLONED
        set_origin(self, Origin(source=f"OpenSpiel {version('open_spiel')} {self._spiel}"))
        self.max_moves = min(max(self._spiel.max_game_length(), SimpleGame.max_moves), MAX_MOVES)  # pyright: ignore[reportAttributeAccessIssue]

    def start(self, seats: int, luck: Luck) -> Position:
        return _after_chance(self._spiel.new_initial_state(), luck)

    def to_move(self, state: Position) -> int | None:
        seat = state.state.current_player()
        return seat if seat >= 0 else None

    def legal_moves(self, state: Position) -> list[int]:
        return state.state.legal_actions()

    def apply(self, state: Position, move: int, luck: Luck) -> Position:
        if self._is_replayed:
            return _replayed(str(self._spiel), [*state.state.history(), move])
        return _after_chance(state.state.child(move), luck)

    def scores(self, state: Position) -> list[float]:
        return state.state.returns()

    def label(self, state: Position, move: int) -> str:
        spiel = state.state
        return spiel.action_to_string(spiel.current_player(), move).strip()


@provider_of.register(OpenSpielGame)
class _Abilities(SimpleAbilities):
    def as_version_0_1_read_it(self) -> AnyGame:
        return type(self._game)(self._game.changed_rules())


def _after_chance(state: Any, luck: Luck) -> Position:
    while state.is_chance_node():
        state.apply_action(luck.choice(*zip(*state.chance_outcomes(), strict=True)))
    return Position(state)


def _refuse_other_kinds(kind: Any) -> None:
    kinds = _pyspiel().GameType
    for is_refused, reason in (
        (kind.dynamics != kinds.Dynamics.SEQUENTIAL, "its players do not take turns"),
        (kind.information != kinds.Information.PERFECT_INFORMATION, "it hides information"),
        (kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC, "it draws its own chance"),
        (not kind.default_loadable, "it needs a file or another game to load"),
    ):
        if is_refused:
            raise InputError(
                f"{OPENSPIEL}{kind.short_name} cannot be played here: {reason}. Ludogen takes "
                "OpenSpiel's turn-based games with nothing hidden."
            )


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
    return type(
        "OpenSpiel", (OpenSpielGame,), {"name": OPENSPIEL + kind.short_name, "Rules": rules}
    )
