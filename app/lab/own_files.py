"""The user's files that the lab was started with. It loads no other, whatever a request says."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...common import user_code
from ...common.errors import InputError
from ...common.text import as_name, as_path
from ...evolution.problem import Problem
from ...flows.evolve.warm_start import same_genes
from ...flows.evolve.workflow import Workflow
from ...games.catalog import PROBLEMS, load_problem
from ...games.game import Game
from ...games.own_games import games_in, installed_games
from ...report.next_commands import OwnCode
from ...store.manifest import Manifest
from ...store.run import Run
from ...store.run_problem import adopt_genes, builtin_problem
from ...tasks.palette import Palette


class OwnFiles:
    def __init__(self, names: Sequence[str]) -> None:
        self.strategies: list[Path] = []
        """Files that runs may have started from."""
        self.games: list[str] = []
        self._problems: dict[str, str] = {}
        self._games = {name: name for name in installed_games()}
        self._workflows: dict[str, str] = {}
        """Each as `FILE.py:Name`, by the name that a manifest has for it."""
        self._python: list[Path] = []
        self._loading = threading.Lock()
        for name in names:
            if user_code.is_code(name):
                self._add_code(name.strip())
            elif (path := as_path(name.strip())).is_file():
                self.strategies.append(path)
            else:
                raise InputError(f"There is no file {path} to allow.")

    def _add_code(self, reference: str) -> None:
        path = user_code.file_of(reference)
        defined = user_code.defined_in(path)
        self._python.append(path)
        if is_named := not reference.lower().endswith(".py"):
            defined = {user_code.split(reference)[1]: user_code.load(reference)}
        games = games_in(str(path))
        for name, found in defined.items():
            kind = found if isinstance(found, type) else type(found)
            if issubclass(kind, Workflow):
                self._workflows[kind.__name__] = f"{path}:{name}"
            elif issubclass(kind, Game) and (is_named or f"{path}:{name}" in games):
                self.games.append(f"{path}:{name}")
                self._games[found.name] = f"{path}:{name}"
            elif issubclass(kind, Problem):
                # A problem may name itself only once it is built.
                known_as = getattr(found, "name", None) or load_problem(f"{path}:{name}").name
                self._problems[known_as] = f"{path}:{name}"

    def palette(self) -> Palette:
        """With the user's nodes as their files now have them."""
        with self._loading:
            return Palette(self._python)

    def node_files(self, graphs: Iterable[Mapping[str, Any] | None]) -> list[str]:
        """The files of the user's nodes that these workflows name."""
        nodes = [node for graph in graphs if graph for node in graph["nodes"].values()]
        types, own = {as_name(node["type"]) for node in nodes}, self.palette().own
        return sorted({str(file) for name, (file, _) in own.items() if as_name(name) in types})

    def game_names(self) -> list[str]:
        return list(self._games)

    def problems(self) -> dict[str, str]:
        """Each problem that a new run may have, by its name: how `evolve` is told of it."""
        return {name: name for name in PROBLEMS} | self._games | self._problems

    def load(
        self,
        reference: str,
        rules: Any = None,
        changes: Mapping[str, Any] = {},
        seats: int | None = None,
    ) -> Problem:
        with self._loading:
            return load_problem(reference, rules, changes, seats)

    def code_of(self, manifest: Manifest) -> OwnCode:
        """As much of the run's own code as the lab has."""
        known = self._games if manifest.game else self._problems
        problem = known.get(manifest.problem) if manifest.problem_code is not None else None
        if manifest.graph:
            return OwnCode(problem, allow=self.node_files([manifest.graph]))
        return OwnCode(problem, self._workflows.get(manifest.workflow or ""))

    def required_code(self, manifest: Manifest) -> OwnCode:
        """All of it. Raise InputError if the lab lacks any."""
        code = self.code_of(manifest)
        if manifest.problem_code is not None and not code.problem:
            raise _not_given(f"problem, {manifest.problem}")
        if manifest.graph and manifest.workflow_code and not code.allow:
            raise _not_given("nodes")
        if manifest.workflow and not (manifest.graph or code.workflow):
            raise _not_given(f"workflow, {manifest.workflow}")
        return code

    def problem_of(self, run: Run) -> Problem:
        """Under the run's rules. Raise InputError if it is the user's, and the lab lacks it."""
        if problem := builtin_problem(run):
            return problem
        manifest = run.manifest
        if not (reference := self.code_of(manifest).problem):
            raise _not_given(f"problem, {manifest.problem}")
        problem = self.load(reference, seats=manifest.seats)
        if problem.rules and problem.rules.model_dump(mode="json") != manifest.rules:
            problem = self.load(reference, manifest.rules, seats=manifest.seats)
        adopt_genes(problem, run)
        if problem.version != manifest.problem_version or not same_genes(run, problem):
            raise InputError(f"{reference} has another version or other genes than this run had.")
        return problem


def _not_given(what: str) -> InputError:
    return InputError(
        f"This run needs your own {what}, and the lab was not given its file. Start it again with "
        "`ludogen lab --allow FILE.py`."
    )
