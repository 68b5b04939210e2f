"""Starting a run from the champions of others, or from strategy files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...common.errors import InputError, StoreError
from ...common.table_files import TABLE_FILES
from ...evolution.problem import Problem
from ...players.strategy_file import genome_from_file
from ...store.finding import open_run
from ...store.manifest import Manifest
from ...store.run import Run

Sources = str | Path | Sequence[str | Path] | None
"""The names of runs, and the paths of files."""


def _is_file(source: str | Path) -> bool:
    """No run has a dot in its name."""
    return bool(Path(str(source).strip()).suffix)


def _listed(sources: Sources) -> tuple[list[str], dict[str, Path]]:
    """The runs' names, and the files by theirs."""
    given = [sources] if isinstance(sources, str | Path) else sources or ()
    files: dict[str, Path] = {}
    for path in (Path(str(each).strip()) for each in given if _is_file(each)):
        if path.suffix.lower() not in TABLE_FILES:
            raise InputError(f"Start from a run, or a file that ends in {', '.join(TABLE_FILES)}.")
        if files.setdefault(path.name, path) != path:
            raise InputError(f"Two files to start from are named {path.name}. Rename one.")
    return [str(each) for each in given if not _is_file(each)], files


def _source_of(player: str) -> str:
    return player if _is_file(player) else player.partition(":")[0]


def warm_start_players(
    sources: Sources, stored: Manifest | None, run: Run, population: int
) -> list[str]:
    """The files' names, and then the newest champions of each run, up to half of the population.
    Random founders fill the rest, or there would be little to cross.
    """
    names, files = _listed(sources)
    runs = [open_run(name, run.folder.parent) for name in names]
    if stored:
        given = {*files, *(each.name for each in runs)}
        if given and given != set(map(_source_of, stored.settlers)):
            raise InputError(
                f"Run {run.name} has already started. Leave out --start-from, or pick a new --run."
            )
        return stored.settlers
    players = list(files)
    for source in runs:
        source.player_id()  # says so if it has none yet
        newest = source.history()["champion_id"].reverse()
        players += [f"{source.name}:{n}" for n in newest.head(max(population // 2 // len(runs), 1))]
    return players[:population]


def same_genes(run: Run, problem: Problem) -> bool:
    """Whether the run's genomes mean the same to this problem. A damaged file is reported later."""
    try:
        genes, alleles = (run.table(name) for name in ("genes", "alleles"))
    except StoreError:
        return True
    labelled = tuple(genes["label"]) == problem.genes.labels
    return labelled and alleles.equals(problem.genes.allele_table())


def warm_start_genomes(
    players: Sequence[str], sources: Sources, problem: Problem, run: Run
) -> np.ndarray | None:
    """The genomes of `warm_start_players`. A file is read only if `sources` names it."""
    _, files = _listed(sources)
    names = {_source_of(player) for player in players if not _is_file(player)}
    runs = {name: open_run(name, run.folder.parent) for name in names}
    for source in runs.values():
        if not same_genes(source, problem):
            raise InputError(
                f"Run {source.name} cannot start this one: {problem.name} has other genes."
            )

    def genome(player: str) -> np.ndarray:
        if not _is_file(player):
            return runs[_source_of(player)].genome(int(player.partition(":")[2]))
        if player not in files:
            raise InputError(f"Run {run.name} starts from {player}. Name it again: --start-from.")
        return genome_from_file(files[player], problem)

    return problem.genes.check([genome(player) for player in players]) if players else None
