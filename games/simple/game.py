"""SimpleGame: all that a user writes. `adapter.py` makes the rest of a `Game` from it."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from ...common.settings import Settings, default_rules, rules_from
from ..luck import Luck
from .adapter import Adapter, also_taking_views
from .model import model_of
from .set_order import may_follow_set_order, with_sorted_draws


class NoRules(Settings, frozen=True):
    """The rules of a game that declares none."""


class SimpleGame(Adapter):
    """A game from its rules alone: `start`, `to_move`, `legal_moves`, `apply` and `scores`.

    A state is any hashable value, and is never changed. All chance comes from `luck.roll`,
    `luck.choice` and `luck.shuffled`. Seats count from 0.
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
    by default Ludogen finds such a number."""
    teams: Sequence[Sequence[int]] | None = None
    """The seats that win and lose together, such as `[(0, 2), (1, 3)]`. With one team, the game is
    co-operative, and is played for its score."""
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
        """The next state in which someone chooses, or the end. The move is a legal one."""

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
        is_partial = model_of(self).hides and self.to_move(state) is not None
        return str(self.hide(state, seat) if is_partial else state)

    def announce(self, state: Any, move: Any, after: Any) -> str:
        """What everyone sees happen, to follow the mover's name, such as "rolls a 4"."""
        return "moves" if model_of(self).hides else f"chooses {model_of(self).label(state, move)}"

    def hide(self, state: Any, seat: int) -> Any:
        """What this seat knows, as any hashable value. A game that has this needs `sample` too."""
        return state

    def sample(self, known: Any, seat: int, luck: Luck) -> Any:
        """A whole state that agrees with what `hide` gave, with the rest drawn from `luck`."""
        return known
