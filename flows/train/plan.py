"""Checking a training run's arguments, and completing them from the stored run that it resumes."""

import time
from dataclasses import dataclass
from importlib.util import find_spec

from ...common.dependencies import known_code
from ...common.errors import InputError, missing_extra
from ...common.settings import settings_from, with_plain_keys
from ...common.text import as_seconds
from ...evolution.streams import check_seed
from ...games.catalog import game_of_problem, load_game, trainer_of
from ...games.learning.trainer import Experience, Trainer, TrainingSettings
from ...games.origin import origin_of
from ...store.manifest import Manifest
from ..resuming import RunPlan, changed_data, find_run, refuse_changes, rules_name
from .request import TrainRequest

NEURAL_PACKAGES = ("jax", "optax", "scipy")


@dataclass(frozen=True, kw_only=True)
class TrainingPlan(RunPlan):
    request: TrainRequest
    trainer: Trainer
    settings: TrainingSettings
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
    title = trainer_of(asked.game).name if asked.game else "train"
    run, stored = find_run(asked.run, asked.runs, "training", title)
    request, values = asked, with_plain_keys(asked.settings or {})
    values |= {} if asked.rounds is None else {"rounds": asked.rounds}
    if stored and asked.game and stored.problem != title:
        raise InputError(f"Run {run.name} holds a {stored.problem} training. Pick another --run.")
    # A sweep's runs take nothing from the store, so one that was started differently is refused.
    if stored and asked.sweep is None:
        game_name = game_of_problem(stored.problem)
        request = asked.filled_from({"game": game_name, "rules": stored.rules, "seed": stored.seed})
        values = stored.recipe | run.progress().settings | values
    if request.game is None:
        raise InputError("Name the game whose net to train, or a stored run to resume.")
    if not all(map(find_spec, NEURAL_PACKAGES)):
        raise missing_extra("Training", "neural")
    trainer_class = trainer_of(request.game)
    game = load_game(request.game, request.rules, request.rule or {})
    settings = settings_from(trainer_class.settings_type, values, "the settings")
    trainer = trainer_class(game, settings)
    manifest = Manifest(
        kind="training",
        problem=trainer.name,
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
    limit = request.time_limit
    return TrainingPlan(
        request=request,
        run=run,
        trainer=trainer,
        settings=settings,
        manifest=stored or manifest,
        code=code,
        deadline=None if limit is None else time.monotonic() + as_seconds(limit),
    )
