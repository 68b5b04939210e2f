"""The `Game` interface, made from the few methods that a user writes for a simple game."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ClassVar

from pydantic_core import to_jsonable_python

from ...common.errors import InputError, quoted
from ...common.text import plain
from ..abilities import Solving, provider_of
from ..game import Adviser, AnyPlayer, Game, built_in_player, usual_seats
from ..results import Result
from .abilities import Label, SimpleAbilities
from .greedy import Greedy
from .labels import with_enums_named
from .model import model_of
from .perfect import perfect_player
from .players import RandomPlayer
from .scoring import result_of
from .search import Search
from .view import SimpleView, as_played

MAX_SITUATION = 200


class Adapter(Game[Any, SimpleView, Any]):
    """It adds no name to those of `Game`, so that none can clash with a user's own."""

    view_type = SimpleView
    move_type = object
    players: ClassVar = {
        "random": RandomPlayer,
        "greedy": Greedy,
        "search": Search,
        "perfect": perfect_player,
    }
    how_to_type = "Type a move's number, or its words."

    def player(self, name: str) -> AnyPlayer:
        return built_in_player(self, name, made_from=self)

    def view(self, state: Any, seat: int | None) -> SimpleView:
        return SimpleView(model_of(self), state, seat)

    def check(self, view: SimpleView, move: Any) -> None:
        if move not in view.moves:
            raise view.illegal(move)

    def result(self, state: Any) -> Result:
        return result_of(model_of(self), as_played(model_of(self), state))

    def adviser(self) -> Adviser[SimpleView, Any]:
        return Solving.of(self).adviser_for(usual_seats(self))

    def situation(self, view: SimpleView) -> str:
        text = " / ".join(filter(None, map(str.strip, view.lines())))
        return text if len(text) <= MAX_SITUATION else text[:MAX_SITUATION] + "…"

    def describe(self, view: SimpleView, move: Any) -> str:
        return view.label(move)

    def menu(self, view: SimpleView) -> dict[int, Any]:
        """Moves that are labelled with numbers keep those, so that typing 3 never plays 4."""
        labelled = view.moves_by_label()
        taken = {label for label in labelled if label.isascii() and label.isdigit()}
        free = (n for n in range(1, 2 * len(labelled) + 1) if n not in map(int, taken))
        return {
            int(label) if label in taken else next(free): move for label, move in labelled.items()
        }

    def read_move(self, view: SimpleView, text: str) -> Any:
        labelled = view.moves_by_label()
        for tidy in (str, str.strip, _words_of, plain, _plain_words_of):
            found = [label for label in labelled if tidy(label) == tidy(text)]
            if len(found) == 1:
                return labelled[found[0]]
        if found:
            raise InputError(f"{quoted(text)} could mean {' or '.join(found)}. Type one exactly.")
        raise view.illegal(text)

    def encode(self, value: Any) -> Any:
        if not isinstance(value, SimpleView):
            return {"label": with_enums_named(value, str(value))}
        return {
            "seat": value.seat,
            "to_move": value.to_move,
            "scores": list(value.scores),
            "rules": self.rules.model_dump(mode="json"),
            "state": to_jsonable_python(value.state, fallback=str, inf_nan_mode="strings"),
            "lines": value.lines(),
        }

    def decode_view(self, data: Any) -> SimpleView:
        raise InputError(f"A state of {self.name} cannot be read back from JSON.")

    def decode_move(self, data: Any) -> Any:
        if not isinstance(data, Mapping) or not isinstance(data.get("label"), str):
            raise InputError('That is not a move in this game. Send {"label": "…"}.')
        return Label(data["label"])


provider_of.register(Adapter, SimpleAbilities)


def also_taking_views(show: Callable[..., Any]) -> Callable[..., Any]:
    """Let the user's `show(state, seat)` also answer `show(view, names)`, as every Game does."""

    @wraps(show)
    def either(game: Adapter, state: Any, seat: Any) -> Any:
        if not isinstance(state, SimpleView):
            return show(game, state, seat)
        scores = (f"{name} {score:,g}" for name, score in zip(seat, state.scores, strict=True))
        return ["   ".join(scores), *state.lines()]

    return either


def _words_of(label: str) -> list[str]:
    """A label's words without brackets, commas or quotes, so that `3 4` can mean `(3, 4)`."""
    return label.translate(str.maketrans("()[],'\"", " " * 7)).split()


def _plain_words_of(label: str) -> list[str]:
    return _words_of(plain(label))
