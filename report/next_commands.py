"""Commands that carry on from a stored run, for the diagnosis to suggest."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..common.commands import command
from ..common.settings import presets, rules_folder
from ..games.catalog import game_of_problem
from ..store.run import Run


class OwnCode(NamedTuple):
    """The user's `FILE.py:Name` as it was typed. A run stores no path, so this may be unknown."""

    problem: str | None = None
    workflow: str | None = None

    @classmethod
    def of(cls, problem: object, workflow: object) -> "OwnCode":
        """The names in what `evolve` was given, which may be classes."""
        return cls(*(each if isinstance(each, str) else None for each in (problem, workflow)))


class NextCommands:
    def __init__(self, run: Run, code: OwnCode) -> None:
        self._run, self._manifest = run, run.manifest
        is_own = run.manifest.problem_code is not None
        self._problem = (code.problem or "FILE.py:Name") if is_own else run.manifest.problem
        self._workflow = []
        if run.manifest.workflow:
            self._workflow = ["--workflow", code.workflow or f"FILE.py:{run.manifest.workflow}"]

    def more(self, generations: int) -> str:
        words = ["--run", self._run.name, *self._workflow]
        return self._evolve(*words, *flags_for_more(generations, self._run.status()))

    def new_run(self, recipe: str, budget: int, *, warm: bool) -> str:
        """Of the same problem and rules. If `warm`, it starts from this run's champions."""
        words = ["--recipe", recipe, *self._rules()]
        words += ["--set", f"budget={budget}"] if budget else ["--set", "fitness=exact"]
        return self._evolve(*words, *(["--start-from", self._run.name] if warm else []))

    def branch(self) -> str | None:
        """The command that makes this run again, if it is a branch."""
        if not (branch := self._manifest.branch):
            return None
        changes = branch.changes | {
            "generations": self._run.current_manifest().recipe["generations"]
        }
        words = ["--branch", f"{branch.run}@{branch.generation}", "--seed", self._manifest.seed]
        words += self._rules() if branch.rules_changed else []
        for key, value in changes.items():
            words += ["--set", f"{key}={_typed(value)}"]
        return self._evolve(*words, *self._workflow)

    def _evolve(self, *words: object) -> str:
        store = self._run.folder.parent
        is_default = store == Path("data/runs").resolve()
        return command("evolve", self._problem, *words, runs=None if is_default else store)

    def _rules(self) -> list[str]:
        name, game = self._manifest.rules_name, game_of_problem(self._manifest.problem)
        if game and name in presets(rules_folder(game)):
            return ["--rules", name]
        rules: Mapping[str, Any] = self._manifest.rules or {}
        return [
            word for key, value in rules.items() for word in ("--rule", f"{key}={_typed(value)}")
        ]


def flags_for_more(generations: int, status: str) -> list[str]:
    """The flags that add generations to a run, and lift whatever rule has stopped it."""
    lifted = {"levelled off": "patience=0", "reached its target": "target=none"}.get(status)
    return ["--more", str(generations), *(["--set", lifted] if lifted else [])]


def _typed(value: object) -> str:
    if isinstance(value, list) and not any(isinstance(item, dict) for item in value):
        return ",".join(map(str, value))
    return json.dumps(value) if isinstance(value, list | dict) else str(value)
