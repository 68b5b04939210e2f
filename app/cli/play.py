"""`ludogen play`."""

from secrets import randbelow

from ...common.errors import InputError
from ...flows.parameters import GameRequest
from .flags import takes
from .options import MaybeWhole


@takes(GameRequest)
def play(
    request: GameRequest,
    *,
    against: list[str] | None = None,
    seat: MaybeWhole = None,
    name: str = "Player",
    seed: MaybeWhole = None,
) -> None:
    """Play in the terminal, with hints, and a review of your mistakes at the end.

    Parameters
    ----------
    against
        An opponent, named as for match (default: evolved, or in your own game search). Repeat it
        for a larger table.
    seat
        Yours, counting from 1 (default: 1).
    name
        What to call you.
    seed
        The same seed gives the same dice or deals (default: fresh ones).
    """
    from ...common.user_code import blaming_user_code
    from ...evolution.streams import MAX_SEED
    from ...flows.job import requested_game
    from ...games.abilities import Playtesting, prepare_player
    from ...games.game import usual_seats
    from ...players.loading import labels_of, load_player
    from .terminal import play_out

    chosen_game = requested_game(request, against or [])
    against = against or [Playtesting.of(chosen_game).default_opponent()] * (
        usual_seats(chosen_game) - 1
    )
    chosen_game.check_seats(len(against) + 1)
    place = 0 if seat is None else seat - 1
    if not 0 <= place <= len(against):
        raise InputError(f"--seat must be from 1 to {len(against) + 1}, not {seat}.")
    if seed is None:
        seed = randbelow(MAX_SEED + 1)
    with blaming_user_code():
        others = [load_player(chosen_game, player, runs=request.runs) for player in against]
        for other in others:
            prepare_player(other, len(others) + 1)
        names = labels_of([*against[:place], name, *against[place:]])
        play_out(chosen_game, others, seat=place, names=names, seed=seed, runs=request.runs)
