"""Checking a training run's arguments, and completing them from the stored run that it resumes."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..common.dependencies import Dependencies
from ..common.errors import missing_extra
from ..common.settings import with_plain_keys
from ..common.text import as_seconds
from ..evolution.streams import check_seed
from ..games.catalog import load_game, trainer_of
from ..games.learning.trainer import Experience, Trainer, TrainingSettings
from ..store.manifest import Manifest
from ..store.run import Run, fresh_name
from .resuming import known_code, refuse_changed_data, refuse_changes, rules_name, stored_manifest

NEURAL_PACKAGES = ("jax", "optax", "scipy")


@dataclass(frozen=True)
class TrainingRequest:
    """The arguments of `train`. None takes the stored run's value, or else the default."""

    game: str
    rules: Any = None
    settings: Mapping[str, Any] | None = None
    seed: int | None = None
    run: str | None = None
    time_limit: str | float | None = None
    runs: str | Path | None = None
    sweep: str | None = None
    variant: str | None = None


@dataclass(frozen=True)
class TrainingPlan:
    run: Run
    trainer: Trainer
    settings: TrainingSettings
    manifest: Manifest
    code: dict[str, Dependencies]
    deadline: float | None
    """On the clock of `time.monotonic`."""

    def out_of_time(self) -> bool:
        return self.deadline is not None and time.monotonic() > self.deadline


class TrainingContext:
    """What a run's nodes share. Not a dataclass, because Prefect searches those on every call."""

    def __init__(self, trainer: Trainer, seed: int) -> None:
        self.trainer = trainer
        self.seed = seed
        self.replay_buffer: dict[int, Experience] = {}
        """The examples of the latest rounds, by round."""


def plan_training(request: TrainingRequest) -> TrainingPlan:
    """Raise InputError if the request is bad, or differs from how its stored run began."""
    trainer_class = trainer_of(request.game)
    if not all(map(find_spec, NEURAL_PACKAGES)):
        raise missing_extra("Training", "neural")
    name = fresh_name(trainer_class.name, request.runs) if request.run is None else request.run
    run = Run(name, request.runs)
    stored = stored_manifest(run, "training", trainer_class.name)

    rules, values = request.rules, with_plain_keys(request.settings or {})
    # A sweep's runs take nothing from the store, so one that was started differently is refused.
    if stored and request.sweep is None:
        rules = stored.rules if rules is None else rules
        values = stored.recipe | run.progress().settings | values
    game = load_game(request.game, rules)
    settings = trainer_class.settings_type._from(values, "the settings")
    trainer = trainer_class(game, settings)
    stored_seed = stored.seed if stored else 0

    manifest = Manifest(
        kind="training",
        problem=trainer.name,
        unit=trainer.unit,
        optimum=trainer.optimum(),
        rules_name=rules_name(game.rules, game.name, request.rules),
        rules=game.rules.model_dump(mode="json"),
        recipe=settings.model_dump(mode="json"),
        seed=check_seed(stored_seed if request.seed is None else request.seed),
        sweep=request.sweep,
        variant=request.variant,
    )
    code = known_code({"the game": game._dependencies})
    if stored:
        refuse_changes(run, manifest, rules=game.rules, settings=settings, adjustable={"rounds"})
        refuse_changed_data(run, code, "Pick a new --run.")
    limit = request.time_limit
    return TrainingPlan(
        run=run,
        trainer=trainer,
        settings=settings,
        manifest=stored or manifest,
        code=code,
        deadline=None if limit is None else time.monotonic() + as_seconds(limit),
    )
