"""The player that follows some lines, and the TOML file that holds them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import tomlkit

from ....common.errors import InputError, quoted
from ....common.text import as_name
from ...abilities import SlowToStart
from ...game import AnyGame, Player
from ..encoding.encoding import Encoding, Position
from ..encoding.inference import encoding_of
from ..model import model_of
from ..players import ChoosesInBulk
from ..view import SimpleView
from .lines import Choices, Line
from .sentences import read_sentence

FORMAT, MAX_LINES = 1, 50
HOW_TO_READ = (
    "Go down the lines. Each narrows the moves that are left, unless it would leave none. If "
    "several are left at the end, take any."
)


class LinesPlayer(Player[SimpleView, Any], ChoosesInBulk, SlowToStart):
    thread_safe = True

    def __init__(self, game: AnyGame, sentences: Sequence[str], source: str = "the lines") -> None:
        self._game, self._sentences, self._source = model_of(game), sentences, source
        self._read: dict[int, tuple[Encoding, list[Line]]] = {}

    def prepare(self, seats: int) -> None:
        if seats in self._read:
            return
        encoding, lines = encoding_of(self._game, seats), []
        for number, sentence in enumerate(self._sentences, 1):
            try:
                lines += read_sentence(sentence, encoding)
            except InputError as error:
                raise InputError(
                    f"Line {number} of {self._source} does not fit {self._game.name}: {error}"
                ) from None
        self._read[seats] = encoding, lines

    def best_in(self, positions: Sequence[Position], seats: int) -> np.ndarray:
        self.prepare(seats)
        encoding, lines = self._read[seats]
        return Choices(encoding.encode(self._game, positions)).left_by(lines).T

    def _left_in(self, view: SimpleView) -> np.ndarray:
        return self.best_in([Position.in_view(self._game, view)], view.seats)[0]

    def chances(self, view: SimpleView) -> Sequence[float]:
        return ((left := self._left_in(view)) / left.sum()).tolist()

    def move(self, view: SimpleView, rng: np.random.Generator) -> Any:
        if len(view.moves) == 1:
            return view.moves[0]
        places = np.flatnonzero(self._left_in(view))
        return view.moves[places[int(rng.random() * len(places))]]


def as_toml(game: AnyGame, sentences: Sequence[str]) -> str:
    lines = tomlkit.array().multiline(True)
    lines.extend(sentences)
    return f"# {HOW_TO_READ}\n" + tomlkit.dumps(
        {"format": FORMAT, "game": game.name, "lines": lines}
    )


def player_from_toml(game: AnyGame, values: Mapping[str, Any], source: str) -> LinesPlayer:
    sentences = values.get("lines")
    if isinstance(sentences, str):
        sentences = [each for each in sentences.splitlines() if each.strip()]
    if not (isinstance(sentences, list) and all(isinstance(each, str) for each in sentences)):
        raise InputError(
            f'{source} needs lines = ["Choose …"]. `ludogen explain --out` writes one.'
        )
    if str(found := values.get("format", FORMAT)) != str(FORMAT):
        raise InputError(f"{source} has format {quoted(found)}, and this Ludogen reads {FORMAT}.")
    if strays := [key for key in values if key not in ("format", "game", "lines")]:
        raise InputError(f"{source} has the unknown key {quoted(strays[0])}. Remove it.")
    if as_name(str(named := values.get("game", game.name))) != as_name(game.name):
        raise InputError(f"{source} holds lines for {quoted(named)}, and not for {game.name}.")
    if not 1 <= len(sentences) <= MAX_LINES:
        raise InputError(f"{source} needs from 1 to {MAX_LINES} lines, not {len(sentences):,}.")
    return LinesPlayer(game, sentences, source)
