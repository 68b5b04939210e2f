"""Branching: a new run that copies another's earlier generations, and goes on with changes."""

import re
from pathlib import Path
from typing import NamedTuple

from ...common.errors import InputError, quoted
from ...common.numbers import read_whole
from ...common.settings import differences
from ...engine.carried import carried_after
from ...evolution.problem import Contest, Problem
from ...evolution.recipe import Recipe
from ...store.finding import open_run
from ...store.manifest import Branch, Manifest
from ...store.run import Run
from ...store.writer import Writer

_PLACE = re.compile(r"(?P<run>[^@]+?)\s*(?:@\s*(?P<generation>[^@]+))?")
_KEPT_SETTINGS = {
    "genetic": ("search", "islands"),
    "cma": ("search", "population", "initial_step"),
    "eda": ("search",),
}
"""For each search, the settings that the copied generations' parents and state depend on."""


class Fork(NamedTuple):
    """The place at which a new run parts from a stored one."""

    run: Run
    generation: int
    """The first that is bred anew."""

    def manifest(self) -> Manifest:
        """The stored run's, with the settings that bred this generation and its latest length."""
        current = self.run.current_manifest()
        then = current.as_in(self.generation)
        length = {
            key: current.recipe[key] for key in ("generations", "budget") if key in current.recipe
        }
        return then.model_copy(update={"recipe": then.recipe | length})


def _read_place(text: str) -> tuple[str, int | None]:
    if not (place := _PLACE.fullmatch(text.strip().removeprefix("run:"))):
        raise InputError(f"Write --branch RUN or --branch RUN@GENERATION, not {quoted(text)}.")
    try:
        return place["run"], None if place["generation"] is None else read_whole(
            place["generation"]
        )
    except InputError as error:
        raise InputError(f"In --branch {quoted(text)}: {error}.") from None


def fork_of(text: str | None, run: Run, runs: str | Path | None) -> Fork | None:
    """Where `--branch` says that a new run begins. A stored `run` has to have begun there."""
    if text is None:
        return None
    name, generation = _read_place(text)
    if run.exists():
        began = run.manifest.branch
        if began and began.run.lower() == name.lower() and generation in (None, began.generation):
            return None
        raise InputError(
            f"Run {run.name} has already started. Leave out --branch, or pick a new --run."
        )
    source = open_run(name, runs)
    length = source.length()
    if generation is not None and not 0 <= generation <= length:
        raise InputError(
            f"Run {source.name} holds {length} generations, so a branch begins at 0 to {length}, "
            f"not {generation}."
        )
    return Fork(source, length if generation is None else generation)


def as_branch(asked: Manifest, fork: Fork, recipe: Recipe) -> Manifest:
    """The new run's manifest. Raise InputError if it cannot follow on from the copied ones."""
    original = fork.manifest()
    before = Recipe(**original.recipe).model_dump(mode="json")
    if fork.generation:
        _refuse_breaks(asked, fork, recipe)
    branch = Branch(
        run=fork.run.name,
        started=original.started,
        generation=fork.generation,
        changes={key: value for key, value in asked.recipe.items() if value != before[key]},
        rules_changed=asked.rules != original.rules,
        copied=original.breeding_before(fork.generation),
    )
    # The copied generations are in the original's format, and a run has only one.
    version = (original if fork.generation else asked).format_version
    return asked.model_copy(update={"branch": branch, "format_version": version})


def _refuse_breaks(asked: Manifest, fork: Fork, recipe: Recipe) -> None:
    last = fork.run.manifest.as_in(fork.generation - 1)
    old = Recipe(**last.recipe)

    def refusal(cause: str) -> InputError:
        flags = f"{cause} Branch from the start, with --branch {fork.run.name}@0."
        return InputError(flags, on_page=f"{cause} Start from Scratch.")

    def kept(manifest: Manifest, settings: Recipe) -> dict[str, object]:
        return (
            {"the problem": manifest.problem, "the problem's version": manifest.problem_version}
            | {"the number of seats": manifest.seats or "the usual"}
            | {f"the rule {key}": (manifest.rules or {}).get(key) for key in last.rules or {}}
            | {name: getattr(settings, name) for name in _KEPT_SETTINGS[old.search]}
        )

    if changes := differences(kept(last, old), kept(asked, recipe)):
        raise refusal(
            f"A branch cannot change this in mid-run, as its earlier generations depend on it: "
            f"{'; '.join(changes)}."
        )
    if recipe.search == "genetic" and recipe.count("elites") > old.count("top"):
        raise refusal(
            f"Generation {fork.generation - 1} left only {old.count('top')} parents, which is too "
            f"few for {recipe.count('elites')} elites."
        )
    if recipe.generations <= fork.generation:
        cause = (
            f"The branch copies {fork.generation} generations, and would hold only "
            f"{recipe.generations}."
        )
        raise InputError(
            f"{cause} Say how many to add, as in --more 20.",
            on_page=f"{cause} Ask for more generations in all.",
        )


def copy_generations(branch: Branch | None, writer: Writer, problem: Problem) -> None:
    """Give a branch those of the original's generations that it does not hold yet."""
    if branch is None or writer.length >= branch.generation:
        return
    source = open_run(branch.run, writer.run.folder.parent)
    if source.manifest.started != branch.started or source.length() < branch.generation:
        raise InputError(
            f"Run {writer.run.name} has not finished copying {branch.run}, which has been replaced "
            "or cut short since. Begin a new branch."
        )
    has_pool = isinstance(problem, Contest)

    def state_after(generation: int) -> dict[str, object]:
        stored = source.part(generation).contents().state
        return stored | carried_after(source, generation, has_pool=has_pool)._asdict()

    writer.copy_from(source, branch.generation, state_after)
