"""What a simple game's net reads, and what its outputs mean.

The first outputs are each seat's expected result, counting on from the mover. The rest are a weight
for each input of a move, so the net weighs any move afresh in each position.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from ....common.errors import InputError, LudogenError
from ...learning.nets import Net
from ..encoding.encoding import Encoded, Encoding, Schema
from ..encoding.inference import inferred_encoding, random_positions
from ..encoding.scaling import Scaling
from ..model import Model, model_of
from ..scoring import result_of
from ..survey import survey_of

MAX_LEGAL_MOVES = 256
FINGERPRINT_MOVES = 400
ILLEGAL = -1e9
"""The logit of a place that holds no move."""


class Design(BaseModel):
    """It is stored with the net."""

    rules: dict[str, Any]
    fingerprint: str
    """Of the numbers that some random games give under those rules."""
    columns: Schema
    states: Scaling
    moves: Scaling
    features: Scaling
    centre: float
    spread: float
    """A result of `centre + spread` is a value of 1 to the net."""

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.columns)

    @property
    def seats(self) -> int:
        return self.columns.seats

    def logits(self, outputs: np.ndarray, encoded: Encoded, table: np.ndarray) -> np.ndarray:
        """`table` is the encoded moves' table as inputs."""
        features = self.features.inputs(encoded.features)
        return move_logits(outputs[:, self.seats :], table, encoded.ids, features, np)

    def by_seat(self, outputs: np.ndarray, movers: Sequence[int]) -> np.ndarray:
        """The values as [position, seat], counting from seat 0."""
        places = (np.arange(self.seats) - np.array(movers)[:, None]) % self.seats
        return np.take_along_axis(outputs, places, 1)

    def final_values(self, game: Model, state: Any) -> list[float]:
        """Each seat's result in a game that has ended or is cut off, on the net's scale."""
        result, teams = result_of(game, state), game.teams(self.seats)
        by_team = teams.scores(result.scores)
        scores = [by_team[team] for team in teams.of_seat]
        results = scores if game.is_for_score(self.seats) else result.wins
        return [(each - self.centre) / self.spread for each in results]


def move_logits(weights: Any, table: Any, ids: Any, features: Any, xp: Any) -> Any:
    """As [position, move]. `xp` is NumPy, or JAX's copy of it."""
    width = table.shape[1]
    logits = (table[ids] * weights[:, None, :width]).sum(-1)
    logits += (features * weights[:, None, width:]).sum(-1)
    return xp.where(ids > 0, logits, ILLEGAL)


def log_softmax(logits: np.ndarray) -> np.ndarray:
    behind = logits - logits.max(-1, keepdims=True)
    return behind - np.log(np.exp(behind).sum(-1, keepdims=True))


def untrained_net(game: Model, seats: int, layers: Sequence[int], rng: np.random.Generator) -> Net:
    positions = random_positions(game, seats)
    if (most := max(len(each.moves) for each in positions)) > MAX_LEGAL_MOVES:
        raise InputError(
            f"{game.name} offers {most:,} moves at once, and a net takes {MAX_LEGAL_MOVES}. Split "
            "such a move into several choices."
        )
    encoding, survey = inferred_encoding(game, seats, positions), survey_of(game, seats)
    encoded, is_for_score = encoding.encode(game, positions), game.is_for_score(seats)
    design = Design(
        rules=game.game.rules.model_dump(mode="json"),
        fingerprint=_fingerprint(game, encoding),
        columns=encoding.schema,
        states=Scaling.of(encoded.states),
        moves=Scaling.of(encoded.table[1:]),
        features=Scaling.of(encoded.features[encoded.ids > 0], thresholds=0),
        centre=survey.mean_score if is_for_score else 1 / len(game.teams(seats)),
        spread=2 * survey.score_spread or 1 if is_for_score else 0.5,
    )
    sizes = [design.states.width, *layers, seats + design.moves.width + design.features.width]
    return Net.untrained(game.name, sizes, rng, encoding=design.model_dump_json())


def design_of(net: Net) -> Design:
    return _read_design(net.encoding or "")


@lru_cache(maxsize=8)
def _read_design(text: str) -> Design:
    return Design.model_validate_json(text)


def check_net(game: Model, net: Net, source: str) -> None:
    """Raise InputError unless the net learnt this game as it now is. Its rules may be others."""
    try:
        design = design_of(net) if net.purpose == game.name else None
    except ValidationError:
        design = None
    if design is None:
        raise InputError(f"{source} holds a net for {net.purpose}, and not for {game.name}.")
    try:
        has_its_rules = design.rules == game.game.rules.model_dump(mode="json")
        as_trained = game if has_its_rules else model_of(type(game.game)(design.rules))
        is_same = _fingerprint(as_trained, design.encoding) == design.fingerprint
    except (LudogenError, ValueError):
        is_same = False
    if not is_same:
        raise InputError(
            f"{source} learnt another version of {game.name}: its states, moves, features or play "
            "have changed since. Train a new net."
        )


def _fingerprint(game: Model, encoding: Encoding) -> str:
    encoded = encoding.encode(game, random_positions(game, encoding.seats, FINGERPRINT_MOVES))
    arrays = encoded.states, encoded.table, encoded.ids, encoded.features
    rounded = b"".join(np.nan_to_num(each.round(4) + 0.0).tobytes() for each in arrays)
    return sha256(rounded + survey_of(game, encoding.seats).digest.encode()).hexdigest()
