"""SimpleGame: all that a user writes. `adapter.py` makes the rest of a `Game` from it."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from ...common.settings import Settings, default_rules, rules_from
from ..luck import Luck
from .adapter import Adapter, also_taking_views
from .labels import with_enums_named
from .model import Simultaneous, model_of
from .set_order import may_follow_set_order, with_sorted_draws


class NoRules(Settings, frozen=True):
    """The rules of a game that declares none."""


class SimpleGame(Adapter):
    """A game from its rules alone: `start`, `to_move`, `legal_moves`, `apply` and `scores`.

    A state is any value, such as a tuple or a dataclass of lists. All chance comes from
    `luck.roll`, `luck.choice` and `luck.shuffled`. Seats count from 0.
    """

    name: ClassVar[str]
    seats: int | range = 2  # pyright: ignore[reportIncompatibleVariableOverride]
    """How many play: a number, or a range."""
    rules: Any = NoRules()
    """A class `Rules(ludogen.Settings)` inside the game's gives it rules that users can set."""
    max_moves: ClassVar[int] = 2000
    """Computer players' games are cut off after this many. Between rivals, that is a tie."""
    cut_off_score: float | None = None
    """What a game with no rivals scores if it is cut off. It has to be below any final score, and
    by default Ludogen finds such a number. Rivals who play for their scores get 0 by default."""
    teams: Sequence[Sequence[int]] | None = None
    """The seats that win and lose together, such as `[(0, 2), (1, 3)]`. With one team, the game is
    co-operative, and is played for its score."""
    objective: str = "win"
    """With `"score"`, each seat plays for its mean score, as in poker, and not to win."""
    perfect_information: ClassVar[bool] = False
    """True says that all of the state lies face up, even what was shuffled."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "Rules" in vars(cls):
            cls.rules = default_rules(cls) or cls.rules
        cls.show = also_taking_views(cls.show)
        if any(map(may_follow_set_order, cls.__mro__)):
            for name in ("start", "apply", "sample"):
                if (method := getattr(cls, name)) is not getattr(SimpleGame, name):
                    setattr(cls, name, with_sorted_draws(method, lambda game: model_of(game).sorts))

    def __init__(self, rules: Any = None) -> None:
        """`rules` is a mapping or a TOML file."""
        if rules is not None:
            self.rules = rules_from(type(self.rules), rules, "")

    @abstractmethod
    def start(self, seats: int, luck: Luck) -> Any:
        """The first state in which someone chooses."""

    @abstractmethod
    def to_move(self, state: Any) -> int | None:
        """The seat that chooses now, or None once the game is over."""

    @abstractmethod
    def legal_moves(self, state: Any) -> Iterable[Any]:  # pyright: ignore[reportIncompatibleMethodOverride]
        """At least one move, each a hashable value. `str(move)` is its label."""

    @abstractmethod
    def apply(self, state: Any, move: Any, luck: Luck) -> Any:
        """The next state in which someone chooses, or the end. The move is a legal one.

        It may change the state that it is given, and return that.
        """

    @abstractmethod
    def scores(self, state: Any) -> Sequence[float]:
        """Each seat's score. The highest wins. Before the end, give them as they stand."""

    def features(self, state: Any, move: Any) -> Mapping[str, float]:
        """Named numbers that describe a move. Evolution breeds a weight for each name, and its
        players choose the move with the highest weighted sum. A name that is left out counts as 0.
        """
        return {}

    def show(self, state: Any, seat: int) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """The table as this seat sees it, as text."""
        is_partial = model_of(self).has_hide and self.to_move(state) not in (None, ())
        shown = self.hide(state, seat) if is_partial else state
        return with_enums_named(shown, str(shown))

    def announce(self, state: Any, move: Any, after: Any) -> str:
        """What everyone sees happen, to follow the mover's name, such as "rolls a 4"."""
        model = model_of(self)
        if model.hides:
            return "moves"
        return f"chooses {model.label(state, self.to_move(state) or 0, move)}"

    def hide(self, state: Any, seat: int) -> Any:
        """What this seat knows, as any value. A game that has this needs `sample` too."""
        return state

    def sample(self, known: Any, seat: int, luck: Luck) -> Any:
        """A whole state that agrees with what `hide` gave, with the rest drawn from `luck`."""
        return known


class SimultaneousGame(SimpleGame, Simultaneous):
    """A game in which seats choose at the same time. Nobody sees a choice until all have chosen.

    It needs `hide` and `sample` only if something else is hidden too.
    """

    @abstractmethod
    def to_move(self, state: Any) -> Sequence[int] | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """The seats that choose now, such as `(0, 1)`, or None once the game is over."""

    @abstractmethod
    def legal_moves(self, state: Any, seat: int) -> Iterable[Any]:  # pyright: ignore[reportIncompatibleMethodOverride]
        """At least one move for this seat, each a hashable value."""

    @abstractmethod
    def apply(self, state: Any, moves: dict[int, Any], luck: Luck) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """The next state, once all have chosen. `moves` has each one's choice by its seat."""

    def features(self, state: Any, seat: int, move: Any) -> Mapping[str, float]:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Named numbers that describe this seat's move, for evolution."""
        return {}

    def announce(self, state: Any, moves: dict[int, Any], after: Any) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
        """A sentence on the round that all see. Without `hide`, they see each choice anyway."""
        return ""
