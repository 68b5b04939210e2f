"""What the API takes and gives. These docstrings become its OpenAPI description."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from ...common.numbers import read_whole
from ...games.catalog import GAMES
from ...games.game import Event
from ...games.results import Result
from ...runtime.arena_client import MAX_MOVE_SECONDS, MAX_NAME_LENGTH, MIN_MOVE_SECONDS
from ...runtime.entrants import MAX_INVITE_LENGTH

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)
]
Rules = Annotated[
    Annotated[str, Field(max_length=40)] | dict[str, Any],
    Field(description="A preset's name, or the keys of a rules file.", examples=["standard"]),
]


def _read_points(points: object) -> object:
    """Points as typed in the adviser. No score has decimals, so 1.500 is 1,500."""
    return read_whole(points, grouping=".,") if isinstance(points, str) else points


Points = Annotated[int, Field(ge=-100_000, le=100_000), BeforeValidator(_read_points)]


class RefusedError(Exception):
    """A request that is answered with this HTTP status, and changes nothing."""

    def __init__(self, status: int, reason: str) -> None:
        self.status, self.reason = status, reason


class Refusal(BaseModel):
    """Why nothing was changed."""

    detail: str


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class SeatRequest(_Request):
    """A person and a remote program each get a token. A computer seat plays by itself."""

    kind: Literal["person", "remote", "computer"] = "person"
    name: Name | None = None
    player: str | None = Field(
        None, max_length=100, description="For a computer: a built-in, or run:NAME."
    )
    invite: str | None = Field(
        None,
        min_length=1,
        max_length=MAX_INVITE_LENGTH,
        description="Whoever knows this code finds the seat under /api/invitations.",
    )
    move_seconds: float | None = Field(
        None,
        ge=MIN_MOVE_SECONDS,
        le=MAX_MOVE_SECONDS,
        description="It forfeits if a move takes longer.",
    )


class NewGame(_Request):
    game: str = Field(
        max_length=60, description="One of those in /api/lobby.", examples=list(GAMES)
    )
    rules: Rules = "standard"
    seats: list[SeatRequest] = Field(
        min_length=1,
        max_length=8,
        examples=[[{"kind": "person"}, {"kind": "computer", "player": "evolved"}]],
    )


class Seat(BaseModel):
    name: str
    kind: str


class Created(BaseModel):
    id: str
    tokens: list[str | None] = Field(
        description="By seat. Send one as `Authorization: Bearer TOKEN`."
    )


class Invitation(BaseModel):
    id: str
    game: str
    token: str


class Option(BaseModel):
    move: dict[str, Any]
    text: str


class Position(BaseModel):
    """A game as one seat sees it, or with no token as an onlooker does."""

    id: str
    game: str
    seats: list[Seat]
    seat: int | None
    ply: int = Field(description="How many moves have been made. Send it with the next one.")
    to_move: int | None
    view: dict[str, Any]
    moves: list[Option] = Field(description="The legal moves, if it is this seat's turn.")
    news: list[Event] = Field(description="What has happened lately, oldest first.")
    result: Result | None
    forfeit: int | None = Field(description="The seat that resigned or ran out of time.")
    trouble: str | None = Field(description="Why a computer seat cannot move.")


class NewMove(_Request):
    ply: int = Field(ge=0, le=10**9, description="From the position. It makes a retry safe.")
    move: dict[str, Any] = Field(examples=[{"keep": [1, 5], "action": "roll"}])


class Ply(BaseModel):
    """Another seat's `move` is withheld until the game is over. The first entry is the set-up."""

    seat: int | None
    move: dict[str, Any] | None
    events: list[Event]


class Rated(Option):
    value: float


class Ranking(BaseModel):
    """Best first."""

    unit: str
    note: str | None
    moves: list[Rated]


class Slip(BaseModel):
    situation: str
    played: str
    better: str
    cost: float


class Review(BaseModel):
    """Costliest first."""

    unit: str
    note: str | None
    choices: int
    mistakes: list[Slip]


class FarkleQuestion(_Request):
    dice: str = Field(max_length=60, examples=["1 1 5 2 3 4"])
    turn: Points = 0
    score: Points = 0
    opponent: Points = 0
    rules: Rules = "standard"


class CribbageQuestion(_Request):
    cards: str = Field(max_length=100, examples=["5C 5D 5H JS 2C 9D"])
    dealer: bool = False
    opponent: Literal["random", "skilled"] = "random"


class Offering(BaseModel):
    game: str
    least_seats: int
    most_seats: int
    rules: dict[str, dict[str, Any]] = Field(description="The presets.")
    players: list[str]
    champions: list[str] = Field(description="Stored players, newest first.")


class Standings(BaseModel):
    run: str
    game: str
    ratings: list[dict[str, Any]]
    win_matrix: list[list[float | None]] = Field(
        description="Row against column, in the ratings' order."
    )
