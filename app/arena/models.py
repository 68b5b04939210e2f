"""What the API takes and gives. These docstrings become its OpenAPI description."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from ...common.numbers import read_whole
from ...games.catalog import GAMES
from ...games.cribbage import Play
from ...games.game import Event
from ...games.results import Result
from ...players.arena_client import (
    MAX_INVITE_LENGTH,
    MAX_MOVE_SECONDS,
    MAX_NAME_LENGTH,
    MIN_MOVE_SECONDS,
)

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
    field: str | None = Field(None, description="The field of the request that is at fault.")
    reason: str | None = Field(None, description="What is wrong with that field.")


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
    host: bool = Field(False, description="Its positions then hold its friends' invitations.")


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
    player: str | None = Field(description="A computer's.")
    claimed: bool = Field(description="Whether someone has taken it for themselves alone.")
    resigned: bool = Field(description="Whether it has left a game that went on without it.")
    may_invite: bool = Field(description="Whether you are the host, and may make it a new link.")
    invitation: str | None = Field(description="For the host: its token, until it is claimed.")


class Claim(_Request):
    name: Name
    secret: str = Field(
        min_length=16,
        max_length=100,
        description="Any random text. The same request again then gives the same token.",
    )


class Claimed(BaseModel):
    token: str = Field(description="From now on, the seat's only one.")


class Line(BaseModel):
    text: str
    points: float


class Scoring(Line):
    pieces: list[str] = Field(description="An example, which follows the text.")


class Created(BaseModel):
    id: str
    tokens: list[str | None] = Field(
        description="By seat. Send one as `Authorization: Bearer TOKEN`."
    )


class Invitation(BaseModel):
    id: str
    game: str
    token: str


_FACTS = (
    "The figures in the text. Farkle: the keep's `points`, the turn's `total` with it, and the "
    "`dice` that would roll next. Kingdomino: a placement's `points`."
)


class Option(BaseModel):
    move: dict[str, Any]
    text: str
    facts: dict[str, Any] = Field(description=_FACTS)


class Position(BaseModel):
    """A game as one seat sees it, or with no token as an onlooker does."""

    id: str
    game: str
    seats: list[Seat]
    teams: list[list[int]] = Field(description="The seats that win and lose together.")
    seat: int | None
    ply: int = Field(description="How many moves have been made. Send it with the next one.")
    revision: int = Field(description="How often moves have been undone. Only then does ply fall.")
    take_back_to: int | None = Field(description="The ply that you may go back to, if any.")
    to_move: int | None = Field(description="Where several choose at once: this seat, or another.")
    view: dict[str, Any]
    moves: list[Option] = Field(description="The legal moves, if it is this seat's turn.")
    news: list[Event] = Field(description="What has happened lately, oldest first.")
    result: Result | None
    forfeit: int | None = Field(description="The seat that ended the game by forfeit.")
    trouble: str | None = Field(description="Why a computer seat cannot move.")
    breakdown: list[list[Line]] = Field(
        description="At the end, by seat: what its score is made of, if the game lists that."
    )
    tie_break: str | None
    has_rematch: bool = Field(description="Whether a seat has asked for one.")


class Step(BaseModel):
    """A move's events, and the seat's view after it."""

    ply: int
    events: list[Event]
    view: dict[str, Any]


class NewMove(_Request):
    ply: int = Field(ge=0, le=10**9, description="From the position. It makes a retry safe.")
    move: dict[str, Any] = Field(examples=[{"keep": [1, 5], "action": "roll"}])


class TakeBack(_Request):
    ply: int = Field(ge=0, le=10**9, description="The position's `take_back_to`.")


class NewLink(_Request):
    seat: int = Field(ge=0, le=7)


class Ply(BaseModel):
    """Another seat's `move` is withheld until the game is over. The first entry is the set-up."""

    seat: int | None
    move: dict[str, Any] | None
    events: list[Event]


class Rated(Option):
    value: float
    chance: float | None = Field(None, description="How often to play it, where moves are mixed.")


class Ranking(BaseModel):
    """Best first."""

    unit: str
    exact: bool
    note: str | None
    moves: list[Rated]


class Followed(Rated):
    total: int = Field(description="The turn's points with this keep.")
    dice: list[str] = Field(description="The names of the dice that would roll next.")


class FarkleRanking(Ranking):
    score: int = Field(description="As it was read.")
    moves: list[Followed]  # pyright: ignore[reportIncompatibleVariableOverride]


class Slip(BaseModel):
    situation: str
    played: str
    better: str
    cost: float
    view: dict[str, Any]
    played_move: dict[str, Any]
    better_move: dict[str, Any]
    played_facts: dict[str, Any]
    better_facts: dict[str, Any]


class Review(BaseModel):
    """Costliest first."""

    unit: str
    note: str | None
    choices: int = Field(description="The moves at which it made a difference what was played.")
    mistakes: list[Slip]


class FarkleQuestion(_Request):
    dice: str = Field(max_length=300, examples=["1 1 5 2 3 4"])
    turn: Points = 0
    score: Points = 0
    opponent: Points | Annotated[list[Points], Field(min_length=1, max_length=7)] = Field(
        0, description="A score, or one for each opponent as they follow in play."
    )
    farkles: int = Field(0, description="One's own, in a row.")
    seat: int = Field(0, description="Whose loaded dice one rolls.")
    rules: Rules = "standard"


class CribbageQuestion(_Request):
    cards: str = Field(max_length=100, examples=["5C 5D 5H JS 2C 9D"])
    dealer: bool = False
    opponent: Literal["random", "skilled"] = "random"
    score: Points | None = Field(
        None, description="With a score, the order is by the chance of winning."
    )
    opponent_score: Points | None = None
    rules: Rules = "standard"


Cards = Annotated[str, Field(max_length=100)]


class PeggingQuestion(_Request):
    """A position in the play, as `ludogen cribbage play` takes it."""

    hand: Cards = Field(examples=["5 6 J"])
    pile: Cards = Field("", examples=["4 K"])
    score: Points = 0
    opponent_score: Points = 0
    dealer: bool | None = None
    cut: Cards | None = None
    discards: Cards = ""
    played: Cards = ""
    opponent_played: Cards = ""
    go: bool = False
    rules: Rules = "standard"


class Plays(BaseModel):
    """Best first. With none, say go."""

    exact: bool
    note: str
    moves: list[Play]


Grid = Annotated[str, Field(max_length=1000, examples=["C W W\nF F ."])]
Dominoes = Annotated[list[int | Annotated[str, Field(max_length=40)]], Field(max_length=4)]


class KingdomQuestion(_Request):
    kingdom: Grid
    rules: Rules = "standard"


class KingdominoQuestion(KingdomQuestion):
    """As for `ludogen kingdomino advise`. A domino is its number, or its halves as in W|F1."""

    domino: int | Annotated[str, Field(max_length=40)] | None = Field(None, examples=[19])
    line: Dominoes = []
    taken: Dominoes = []
    rivals: list[Grid] = Field([], max_length=3)
    players: int | None = None
    discards: int = Field(0, ge=0, le=24)


class KingdominoTurn(BaseModel):
    place: list[int] | None = Field(description="The domino, and each half's row and column.")
    pick: int | None
    points: int
    value: float
    text: str


class KingdominoTurns(BaseModel):
    """Best first."""

    unit: str
    exact: bool
    note: str
    moves: list[KingdominoTurn]


class KingdomScore(BaseModel):
    score: int
    breakdown: list[Line]


class RulesQuestion(_Request):
    game: str = Field(max_length=60, examples=["farkle"])
    rules: Rules = "standard"


class RulesAnswer(BaseModel):
    """What holds for a game under some rules."""

    rules: dict[str, Any] = Field(description="As they were read.")
    most_seats: int
    players: list[str] = Field(description="Those that can play these rules.")
    champions: list[str]
    scoring: list[Scoring] = Field(description="For Farkle: an example of each set.")


class Die(BaseModel):
    name: str
    weights: list[float]
    wild: int | None


class Offering(BaseModel):
    game: str
    least_seats: int
    most_seats: int
    rules: dict[str, dict[str, Any]] = Field(description="The presets.")
    help: dict[str, str] = Field(description="A line on each rule.")
    players: list[str]
    champions: list[str] = Field(description="Stored players, newest first.")


class Standings(BaseModel):
    run: str
    game: str
    rules: str
    ratings: list[dict[str, Any]]
    win_matrix: list[list[float | None]] = Field(
        description="Row against column, in the ratings' order."
    )
    notes: list[str]
