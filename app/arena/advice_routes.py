"""The adviser's routes, for games at a real table. Each docstring is its route's description."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response

from ...games import cribbage, kingdomino
from ...games.cribbage.master import ESTIMATES
from ...games.farkle.loaded_dice import named_dice
from ...games.farkle.positions import position
from ...games.game import AnyGame
from ...games.kingdomino import advice as kingdomino_advice
from ...games.review import ranking
from ...players.advisers import strongest_adviser
from . import models
from .documents import option_of
from .replies import manager_of, reply

advice = APIRouter(prefix="/advice")


def ranking_document(
    game: AnyGame, state: Any, view: Any, runs: Path | None = None
) -> dict[str, Any]:
    """The adviser's values for the legal moves, as a `models.Ranking`."""
    ranked = ranking(strongest_adviser(game, len(view.scores), runs), view)
    moves = [
        option_of(game, state, view, each.move)
        | {"value": each.value}
        | ({} if each.chance is None else {"chance": each.chance})
        for each in ranked
    ]
    return {"unit": ranked.unit, "exact": ranked.exact, "note": ranked.note, "moves": moves}


async def _game(request: Request, name: str, rules: Any) -> Any:
    manager = manager_of(request)
    return await manager.run_in_thread(manager.catalogue.game, name, rules)


@advice.post("/farkle", response_model=models.FarkleRanking)
async def advise_farkle(request: Request, asked: models.FarkleQuestion) -> Response:
    """Rank the moves for a roll at a real table. A farkle has none."""
    game = await _game(request, "farkle", asked.rules)
    view = position(
        game.rules, asked.score, asked.opponent, asked.dice, asked.turn, asked.farkles, asked.seat
    )

    def job() -> dict[str, Any]:
        document = ranking_document(game, view, view)
        moves = [each | each["facts"] for each in document["moves"]]
        return document | {"score": view.score, "moves": moves}

    return reply(await manager_of(request).advise(game, job, len(view.scores)))


@advice.get("/farkle/dice", response_model=list[models.Die])
async def farkle_dice() -> Response:
    """The dice of Kingdom Come: Deliverance, which the rule `loaded` knows by name."""
    return reply([kind._asdict() for kind in named_dice().values()])


@advice.post("/cribbage", response_model=list[cribbage.Keep])
async def advise_cribbage(request: Request, asked: models.CribbageQuestion) -> Response:
    """Rank the 15 keeps of six cards. The points are exact, and the chance of winning is not."""
    game, given = await _game(request, "cribbage", asked.rules), asked.model_dump(exclude={"rules"})
    keeps = await manager_of(request).advise(
        game, lambda: cribbage.discard(**given, rules=game.rules)
    )
    return reply([asdict(keep) for keep in keeps])


@advice.post("/cribbage/play", response_model=models.Plays)
async def advise_pegging(request: Request, asked: models.PeggingQuestion) -> Response:
    """Rank the cards in a pegging position."""
    game, given = await _game(request, "cribbage", asked.rules), asked.model_dump(exclude={"rules"})
    plays = await manager_of(request).advise(game, lambda: cribbage.play(**given, rules=game.rules))
    return reply({"exact": False, "note": ESTIMATES, "moves": list(map(asdict, plays))})


@advice.post("/kingdomino", response_model=models.KingdominoTurns)
async def advise_kingdomino(request: Request, asked: models.KingdominoQuestion) -> Response:
    """Rank the placements and picks of a turn."""
    game, given = (
        await _game(request, "kingdomino", asked.rules),
        asked.model_dump(exclude={"rules"}),
    )
    turns = await manager_of(request).advise(
        game, lambda: kingdomino.advise(**given, rules=game.rules)
    )
    moves = list(map(kingdomino_advice.turn_document, turns))
    return reply(
        {
            "unit": "points ahead",
            "exact": False,
            "note": kingdomino_advice.ESTIMATES,
            "moves": moves,
        }
    )


@advice.post("/kingdomino/score", response_model=models.KingdomScore)
async def score_kingdom(request: Request, asked: models.KingdomQuestion) -> Response:
    """Score a kingdom by region."""
    scored = kingdomino.score(
        asked.kingdom, (await _game(request, "kingdomino", asked.rules)).rules
    )
    breakdown = [{"text": text, "points": points} for text, points in scored.items()]
    return reply({"score": scored.score, "breakdown": breakdown})
