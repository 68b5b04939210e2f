"""A remote player for the arena, in the standard library alone. It makes random legal moves.

python remote_bot.py http://127.0.0.1:8000 play farkle naive    one game against a built-in
python remote_bot.py http://127.0.0.1:8000 join NAME            a tournament's remote:NAME
"""

import json
import random
import sys
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

PATIENCE_SECONDS = 600


def choose(position: dict[str, Any]) -> dict[str, Any]:
    """Your strategy goes here. `position["view"]` is all that this seat may know."""
    return random.choice(position["moves"])["move"]


def call(url: str, body: Any = None, token: str = "") -> Any:
    """If the arena is away or busy, try again. A move has its ply, so it is never made twice."""
    headers = {"Content-Type": "application/json", "Authorization": token and f"Bearer {token}"}
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            with urlopen(Request(url, body and json.dumps(body).encode(), headers)) as answer:
                return json.load(answer)
        except (OSError, HTTPException) as error:
            is_refusal = isinstance(error, HTTPError) and error.code < 500 and error.code != 429
            if is_refusal or time.monotonic() > give_up:
                raise
            time.sleep(0.5)


def play(game: str, token: str) -> None:
    while not (position := call(f"{game}/wait", token=token))["result"]:
        if position["moves"]:
            try:
                call(f"{game}/moves", {"ply": position["ply"], "move": choose(position)}, token)
            except HTTPError as error:
                if error.code != 409:  # too late: the next wait says how the game ended
                    raise
    print(json.dumps(position["result"]), flush=True)


def main(arena: str, how: str, *words: str) -> None:
    api = f"{arena.rstrip('/')}/api"
    if how == "play":
        seats = [{"kind": "remote"}, {"kind": "computer", "player": words[1]}]
        made = call(f"{api}/games", {"game": words[0], "seats": seats})
        play(f"{api}/games/{made['id']}", made["tokens"][0])
    while how == "join":
        for seat in call(f"{api}/invitations?code={quote(words[0])}"):
            play(f"{api}/games/{seat['id']}", seat["token"])
        time.sleep(0.1)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 3 else sys.exit(__doc__)
