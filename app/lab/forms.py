"""What the lab's forms send, and the requests that they stand for.

A form names no file and no code. It chooses among what is shipped, saved in the store, or allowed.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...common.errors import InputError, quoted, unknown
from ...common.key_values import pairs_in, read_settings
from ...common.numbers import read_real, read_whole
from ...common.settings import presets, rules_folder
from ...evolution.recipe import ADJUSTABLE, RECIPES, Recipe
from ...flows.evolve.chosen_workflow import STOCK_WORKFLOWS
from ...flows.evolve.request import EvolveRequest
from ...flows.evolve.workflow_files import RUN_PREFIX, graph_named
from ...flows.sweep.request import SweepRequest
from ...games.catalog import DEFAULT_PROBLEM, game_of_problem
from ...store.run import Run
from ...store.saved_workflows import saved_workflows, workflow_file
from .own_files import OwnFiles

MAX_COMPARED = 10


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


def rules_of(problem: str) -> list[str]:
    """The presets that a problem may be run under."""
    game = game_of_problem(problem)
    return list(presets(rules_folder(game))) if game else []


class Setup(Form):
    """What a workflow is tried on, or run on."""

    problem: str = DEFAULT_PROBLEM
    rules: str = ""
    seats: str = ""
    rule: str = ""
    settings: str = ""
    """These two are any number of KEY=VALUE."""

    def parameters(self, files: OwnFiles) -> dict[str, Any]:
        if self.problem not in (problems := files.problems()):
            raise unknown("problem", self.problem, problems)
        if self.rules not in ("", *rules_of(self.problem)):
            raise unknown("rules", self.rules, rules_of(self.problem))
        settings = read_settings(pairs_in(self.settings))
        for name in settings.keys() - Recipe.model_fields.keys():
            raise unknown("setting", name, Recipe.model_fields)
        return {
            "problem": problems[self.problem],
            "rules": self.rules or None,
            "seats": _number(read_whole, self.seats, "The seats") if self.seats else None,
            "rule": read_settings(pairs_in(self.rule)) or None,
            "settings": settings,
        }


def workflow_source(name: str, store: Path) -> str:
    """What `--workflow` takes for a shipped recipe, a saved workflow or `run:NAME`."""
    if name in presets(RECIPES):
        return name
    if name.startswith(RUN_PREFIX):
        return RUN_PREFIX + Run(name.removeprefix(RUN_PREFIX), store).name
    if name not in (saved := saved_workflows(store)):
        raise unknown("recipe or workflow", name, [*presets(RECIPES), *saved])
    return str(workflow_file(name, store))


def _number(read: Callable[[str], Any], text: str, what: str) -> Any:
    try:
        return read(text)
    except InputError as error:
        raise InputError(f"{what} cannot be {quoted(text)}: {error}.") from None


class Launch(Form):
    """The form of New run, or with several `searches`, of Compare."""

    setup: Setup = Setup()
    searches: tuple[str, ...] = Field(max_length=MAX_COMPARED)
    compares: bool = False
    budget_unit: Literal["recipe", "minutes", "trials", "generations"] = "recipe"
    budget: str = ""
    seeds: str = ""
    name: str = ""

    def request(self, store: Path, files: OwnFiles) -> EvolveRequest | SweepRequest:
        if not (len(set(self.searches)) > 1 if self.compares else len(self.searches) == 1):
            raise InputError("Tick two or more to compare." if self.compares else "Choose one.")
        sources = [workflow_source(each, store) for each in self.searches]
        graphs = [graph_named(each, store) for each in sources if each not in presets(RECIPES)]
        shared = self.setup.parameters(files) | {
            "allow": files.node_files(graph and graph.as_data() for graph in graphs) or None,
            "runs": store,
        }
        if self.budget_unit in ("trials", "generations"):
            setting = "budget" if self.budget_unit == "trials" else "generations"
            shared["settings"][setting] = _number(read_whole, self.budget, "The budget")
        shared["settings"] = shared["settings"] or None
        if self.compares:
            if self.budget_unit != "trials":
                raise InputError("A comparison needs a budget of trials, the same for each.")
            key = "workflow" if graphs else "recipe"
            return SweepRequest(
                **shared, grid={key: sources}, seeds=self.seeds or "1-5", name=self.name or None
            )
        is_timed = self.budget_unit == "minutes"
        time = f"{_number(read_real, self.budget, 'The budget'):g}m" if is_timed else None
        return EvolveRequest(
            **shared,
            recipe=None if graphs else sources[0],
            workflow=sources[0] if graphs else None,
            budget=time,
            seed=_number(read_whole, self.seeds, "The seed") if self.seeds else None,
            run=self.name or None,
        )


class Change(Form):
    """A branch of a stored run. Its code comes from the original, and the lab's own options."""

    generation: int = Field(ge=0)
    """The first that is bred anew."""
    shown: int | None = Field(default=None, ge=0)
    """The generation whose settings the form showed, if that is another."""
    settings: dict[str, str]
    name: str | None = None

    def request(self, original: Run, files: OwnFiles) -> EvolveRequest:
        """The branch has the settings, seed and workflow that the form showed, and its changes."""
        inherited = original.manifest.as_in(self.generation)
        shown = original.manifest.as_in(self.generation if self.shown is None else self.shown)
        code, workflow = files.required_code(shown), None
        if (shown.workflow, shown.graph) != (
            inherited.workflow,
            inherited.graph,
        ) and not code.workflow:
            workflow = shown.graph or STOCK_WORKFLOWS[shown.recipe.get("search", "genetic")]
        differing = {
            key: value
            for key, value in shown.recipe.items()
            if value != inherited.recipe.get(key) and key not in ADJUSTABLE
        }
        sources = [str(each) for each in files.strategies if each.name in shown.settlers]
        if sources:  # a branch that names any of what its original started from has to name all
            sources += {each.partition(":")[0] for each in shown.settlers if ":" in each}
        return EvolveRequest(
            problem=code.problem,
            workflow=workflow or code.workflow,
            allow=list(code.allow) or None,
            branch=f"{original.name}@{self.generation}",
            settings=differing | self.settings,
            seed=shown.seed,
            start_from=sources or None,
            run=self.name or None,
            runs=original.folder.parent,
        )
