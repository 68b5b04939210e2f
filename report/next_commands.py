"""Commands that carry on from a stored run, for the diagnosis to suggest."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..common.commands import as_typed, command
from ..common.settings import presets, rules_folder
from ..evolution.recipe import NODE_SETTINGS
from ..games.catalog import game_of_problem
from ..store.manifest import Manifest
from ..store.run import Run
from ..store.run_recipe import recipe_changes


class OwnCode(NamedTuple):
    """The user's `FILE.py:Name` as it was typed. A run stores no path, so this may be unknown."""

    problem: str | None = None
    workflow: str | None = None
    allow: Sequence[str] = ()
    """The files of the user's nodes."""

    @classmethod
    def of(cls, problem: object, workflow: object, allow: Iterable[object] | None) -> "OwnCode":
        """The names in what `evolve` was given, which may be classes."""
        names = (each if isinstance(each, str) else None for each in (problem, workflow))
        files = [allow] if isinstance(allow, str | Path) else allow or ()
        return cls(*names, allow=[str(each) for each in files])


class NextCommands:
    def __init__(self, run: Run, code: OwnCode, planned: Manifest | None = None) -> None:
        """A run that is not stored yet needs its `planned` manifest."""
        manifest = planned or run.manifest
        self._run, self._manifest = run, manifest
        is_own = manifest.problem_code is not None
        self._problem = (code.problem or "FILE.py:Name") if is_own else manifest.problem
        self._is_own = is_own
        self._code: list[str] = []
        """The flags that name the workflow's code, which a run cannot supply."""
        if manifest.graph and manifest.workflow_code:
            self._code = [word for file in code.allow or ["FILE.py"] for word in ("--allow", file)]
        elif manifest.workflow and not manifest.graph:
            self._code = ["--workflow", code.workflow or f"FILE.py:{manifest.workflow}"]

    def resuming(self) -> list[str]:
        """The words of the command that carries the run on."""
        problem = [self._problem] if self._is_own else []
        return ["evolve", *problem, "--run", self._run.name, *self._code]

    def resume(self) -> str:
        return self._command(*self.resuming())

    def more(self, generations: int) -> str:
        words = ["--run", self._run.name, *self._code]
        return self._evolve(*words, *flags_for_more(generations, self._run.status()))

    def new_run(self, recipe: str, budget: int, *, warm: bool) -> str:
        """Of the same problem and rules. If `warm`, it starts from this run's champions."""
        words = ["--recipe", recipe, *self._rules()]
        words += ["--set", f"budget={budget}"] if budget else ["--set", "fitness=exact"]
        return self._evolve(*words, *(["--start-from", self._run.name] if warm else []))

    def repeat(self) -> str:
        """The command that makes this run again."""
        manifest = self._run.current_manifest()
        if branch := manifest.branch:
            # A branch has its own copy of the generations that it shares with a deleted original.
            source = (
                branch.run if (self._run.folder.parent / branch.run).is_dir() else self._run.name
            )
            words, changes = ["--branch", f"{source}@{branch.generation}"], branch.changes
            words += self._rules() if branch.rules_changed else []
        else:
            recipe, changes = recipe_changes(manifest)
            changes.pop("budget", None)  # the sizes that it led to are among the changes
            if manifest.graph and not manifest.workflow_code:  # its nodes bring these along
                changes = {key: value for key, value in changes.items() if key not in NODE_SETTINGS}
            words = ["--recipe", recipe, *self._rules()]
            sources = dict.fromkeys(each.partition(":")[0] for each in manifest.settlers)
            words += [word for source in sources for word in ("--start-from", source)]
        for key, value in (changes | {"generations": manifest.recipe["generations"]}).items():
            words += ["--set", f"{key}={as_typed(value)}"]
        words += ["--workflow", f"run:{self._run.name}"] if manifest.graph else []
        return self._evolve(*words, "--seed", manifest.seed, *self._code)

    def _evolve(self, *words: object) -> str:
        seats = ["--seats", self._manifest.seats] if self._manifest.seats else []
        return self._command("evolve", self._problem, *seats, *words)

    def _command(self, *words: object) -> str:
        return command(*words, runs=unless_default(self._run.folder.parent))

    def _rules(self) -> list[str]:
        name, game = self._manifest.rules_name, game_of_problem(self._manifest.problem)
        if game and name in presets(rules_folder(game)):
            return ["--rules", name]
        rules: Mapping[str, Any] = self._manifest.rules or {}
        return [
            word for key, value in rules.items() for word in ("--rule", f"{key}={as_typed(value)}")
        ]


def unless_default(store: Path) -> Path | None:
    """The folder of runs, if a command has to name it."""
    return None if store == Path("data/runs").resolve() else store


def flags_for_more(generations: int, status: str) -> list[str]:
    """The flags that add generations to a run, and lift whatever rule has stopped it."""
    lifted = {"levelled off": "patience=0", "reached its target": "target=none"}.get(status)
    return ["--more", str(generations), *(["--set", lifted] if lifted else [])]
