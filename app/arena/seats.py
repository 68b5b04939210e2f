"""A stored game's seats: their tokens, and what has been done with them.

Beside what it was created with, a seat may have these keys:

- `claim`, once someone has taken it for themselves alone
- `new_links`, how often its host has replaced its invitation
- `taken_back`, how often it has taken a move back
- `resigned`, the ply at which it left a game that went on. Its `player` then moves for it.
"""

import hmac
from typing import Any

from .database import Record

TOKEN_LENGTH = 32
Seat = dict[str, Any]


def signed(record: Record, text: str) -> str:
    return hmac.new(record.key, text.encode(errors="replace"), "sha256").hexdigest()[:TOKEN_LENGTH]


def token_of(record: Record, number: int) -> str | None:
    """The seat's secret token, which follows from the game's key. A computer has none."""
    if (seat := record.seats[number])["kind"] == "computer":
        return None
    link = f" link {seat['new_links']}" if "new_links" in seat else ""
    return signed(record, f"seat {number}{seat.get('claim', '')}{link}")


def luck_key(record: Record) -> bytes:
    """A new link deals afresh, as whoever held the old one has seen that seat's cards."""
    deals = _total(record, "new_links")
    return signed(record, f"deal {deals}").encode() if deals else record.key


def revision_of(record: Record) -> int:
    """How often moves have been undone."""
    return _total(record, "new_links") + _total(record, "taken_back")


def _total(record: Record, key: str) -> int:
    return sum(seat.get(key, 0) for seat in record.seats)


def counted_up(seat: Seat, key: str) -> Seat:
    return seat | {key: seat.get(key, 0) + 1}


def without(seat: Seat, *keys: str) -> Seat:
    return {key: value for key, value in seat.items() if key not in keys}


def for_a_rematch(seat: Seat) -> Seat:
    kept = without(seat, "new_links", "taken_back", "resigned")
    return kept | {"player": None} if "resigned" in seat else kept


def is_still_held(before: Seat, in_rematch: Seat) -> bool:
    """Whether a seat in a rematch belongs to whoever had it in the game before."""
    return "new_links" not in in_rematch and in_rematch.get("claim") == before.get("claim")
