"""Rebuilding the tables that passed between the nodes of a stored generation."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ...common.user_code import blaming_user_code
from ...engine.replay_loop import BreedingDoneError, ReplayLoop
from ...engine.tables import matrix
from ...engine.trace import NodeTables
from ...evolution.problem import Problem
from ...evolution.recipe import Recipe
from ...scoring.pools import open_workers
from ...scoring.scorer import Scorer
from ...store.run import Run
from ...tasks.loop_start import read_parents
from .chosen_workflow import choose_workflow
from .warm_start import warm_start_genomes
from .workflow import run_loop


class Replay(NamedTuple):
    tables: dict[str, NodeTables]
    """Each node's tables, in the order that the nodes ran."""
    nodes: pl.DataFrame
    """The rows of the table `nodes`. There are none if only the breeding was replayed."""
    kept_genomes: int
    """How many of the rebuilt genomes had a stored one to be checked against."""


def replay(
    run: Run,
    generation: int,
    problem: Problem,
    workflow: Any = None,
    *,
    files: Sequence[Path] = (),
    allow: Sequence[str] = (),
    breeding_only: bool = False,
) -> Replay:
    """Run a generation again. Raise InputError if it does not come out as it is stored.

    `workflow` is the user's class, if the run had one, `allow` the files of any nodes of theirs,
    and `files` any that it started from.
    `breeding_only` stops before the trials, which take nearly all of the time.
    """
    manifest = run.manifest.as_in(generation)
    recipe = Recipe(**manifest.recipe)
    steps = choose_workflow(manifest.graph or workflow, allow, None).workflow(recipe)
    with (
        blaming_user_code(),
        open_workers(None) as workers,
        closing(Scorer(problem, recipe, workers)) as scorer,
    ):
        loop = ReplayLoop(
            run,
            generation,
            problem=problem,
            recipe=recipe,
            scorer=scorer,
            workflow=steps,
            warm_start=None if generation else _warm_start(run, problem, files),
            breeding_only=breeding_only,
        )
        if generation and not _was_resumed(run, generation):
            loop.parents = read_parents(run, loop.context)
        with suppress(BreedingDoneError):
            run_loop(steps, loop)
    return Replay(loop.tables, loop.nodes, loop.kept_genomes)


def _was_resumed(run: Run, generation: int) -> bool:
    return len(run.nodes(generation).filter(generation=generation, node=read_parents.name)) > 0


def _warm_start(run: Run, problem: Problem, files: Sequence[Path]) -> np.ndarray | None:
    """From generation 0 itself if it holds them all, as their runs or files may be gone."""
    sources = run.manifest.settlers
    settlers = run.read("players", 0).filter(origin="settler")
    kept = run.read("genomes", 0).join(settlers, "player_id", "semi", maintain_order="left")
    if sources and len(kept) == len(sources):
        return problem.genes.check(matrix(kept))
    return warm_start_genomes(sources, [f for f in files if f.name in sources], problem, run)
