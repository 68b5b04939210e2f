"""Checking a training run's arguments, and completing them from the stored run that it resumes."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from ...common.dependencies import known_code
from ...common.errors import InputError, missing_extra
from ...common.settings import settings_from, with_plain_keys
from ...common.text import as_seconds
from ...common.threads import thread_count
from ...common.user_code import CodeFile, code_files
from ...evolution.streams import check_seed
from ...games.abilities import Breeding
from ...games.catalog import GAMES, GameLike, game_of_problem, load_game, trainer_of, unvetted_game
from ...games.game import AnyGame, usual_seats
from ...games.learning.trainer import Experience, Trainer
from ...games.origin import origin_of
from ...players.loading import load_player
from ...store.manifest import Manifest
from ..resuming import RunPlan, changed_data, find_run, refuse_changes, rules_name, stored_game
from .request import TrainRequest

NEURAL_PACKAGES = ("jax", "optax", "scipy")


@dataclass(frozen=True, kw_only=True)
class TrainingPlan(RunPlan):
    request: TrainRequest
    trainer: Trainer
    fixed: set[str]
    """The settings that the user gave, which no budget may change."""
    threads: int
    files: list[CodeFile]
    fits_to_deadline: bool
    """Whether the run's sizes are still to be chosen, as it is new and has a budget."""
    deadline: float | None
    """When training has to stop, on the clock of `time.monotonic`."""

    def out_of_time(self) -> bool:
        return self.deadline is not None and time.monotonic() > self.deadline


class TrainingContext:
    """What a run's nodes share. Not a dataclass, because Prefect searches those on every call."""

    def __init__(self, trainer: Trainer, seed: int) -> None:
        self.trainer = trainer
        self.seed = seed
        self.replay_buffer: dict[int, Experience] = {}
        """The examples of the latest rounds, by round."""


def plan_training(asked: TrainRequest) -> TrainingPlan:
    title = _name_of_trainer(asked.game) if asked.game else "train"
    run, stored = find_run(asked.run, asked.runs, "training", title)
    request, values = asked, with_plain_keys(asked.settings or {})
    values |= {} if asked.rounds is None else {"rounds": asked.rounds}
    if stored and asked.game and stored.problem != title:
        raise InputError(f"Run {run.name} holds a {stored.problem} training. Pick another --run.")
    fixed = set(values)
    # A sweep's runs take nothing from the store, so one that was started differently is refused.
    if stored and asked.sweep is None:
        builtin = {"game": game_of_problem(stored.problem), "rules": stored.rules}
        own = stored_game(run, asked.game) if stored.game else builtin
        request = asked.filled_from(own | {"seed": stored.seed, "seats": stored.seats})
        values = stored.recipe | run.progress().settings | values
    if request.game is None:
        raise InputError("Name the game whose net to train, or a stored run to resume.")
    if not all(map(find_spec, NEURAL_PACKAGES)):
        raise missing_extra("Training", "neural")
    game = load_game(request.game, request.rules, request.rule or {})
    trainer = trainer_for(game, values, request.seats)
    settings, is_own = trainer.settings, trainer.plays_in_python
    manifest = Manifest(
        kind="training",
        problem=trainer.name,
        problem_code=(origin_of(game).source or "") if is_own else None,
        game=game.name if is_own else None,
        seats=None if request.seats == usual_seats(game) else request.seats,
        unit=trainer.unit,
        optimum=trainer.optimum(),
        rules_name=rules_name(game.rules, game.name, None if request.rule else request.rules),
        rules=game.rules.model_dump(mode="json"),
        recipe=settings.model_dump(mode="json"),
        seed=check_seed(0 if request.seed is None else request.seed),
        sweep=request.sweep,
        variant=request.variant,
    )
    code = known_code({"the game": origin_of(game).dependencies})
    if stored:
        refuse_changes(run, manifest, rules=game.rules, settings=settings, adjustable={"rounds"})
        if cause := changed_data(run, code):
            raise InputError(f"{cause} Pick a new --run.")
        if is_own and run.length():  # this refuses a game that has changed
            load_player(game, f"run:{run.name}", runs=request.runs)
    limits = [as_seconds(each) for each in (request.time_limit, request.budget) if each is not None]
    return TrainingPlan(
        request=request,
        run=run,
        trainer=trainer,
        manifest=stored or manifest,
        code=code,
        fixed=fixed,
        files=code_files(request.game),
        threads=thread_count(request.threads),
        fits_to_deadline=not stored and request.budget is not None,
        deadline=time.monotonic() + min(limits) if limits else None,
    )


def _name_of_trainer(game: GameLike) -> str:
    name = unvetted_game(game, None).name
    return trainer_of(name).name if name in GAMES else name


def trainer_for(game: AnyGame, values: Mapping[str, Any], seats: int | None) -> Trainer:
    if game.name not in GAMES:
        game.check_seats(seats := usual_seats(game) if seats is None else seats)
        return Breeding.of(game).trainer(values, seats)
    if seats is not None:
        raise InputError(f"{game.name}'s net has its own table. Only a simple game takes --seats.")
    kind = trainer_of(game.name)
    return kind(game, settings_from(kind.settings_type, values, "the settings"))
