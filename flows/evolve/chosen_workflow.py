"""The workflow that a run is asked to use: a stock one, a file, or a class of the user's."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...common import user_code
from ...common.dependencies import Dependencies
from ...common.errors import InputError, quoted
from ...engine.context import Context
from ...engine.graphs.wiring import Wiring
from ...engine.own_workflow import load_workflow, settings_fingerprint
from ...evolution.problem import Problem
from ...evolution.recipe import DEFAULT_RECIPE, NODE_SETTINGS, WIRING_SETTINGS, Recipe
from ...tasks.palette import Palette
from ..searches.cma import CmaWorkflow
from ..searches.eda import EdaWorkflow
from .graph_workflow import GraphWorkflow
from .preview import rehearse
from .workflow import Workflow
from .workflow_files import graph_named, shipped_recipe

STOCK_WORKFLOWS = {"genetic": Workflow, "cma": CmaWorkflow, "eda": EdaWorkflow}
"""The stock workflow for each of a recipe's searches."""
_USED_ONLY_BY = {
    "genetic": {*NODE_SETTINGS, "mutate_all"} - {"top", "tournament_size"},
    "cma": {"initial_step"},
    "eda": {"learning_rate", "min_odds"},
}


class WorkflowChoice:
    """The stock workflow of the recipe's search. The subclasses are the user's own."""

    def __init__(self, recipe: str | None = None) -> None:
        self.default_recipe = recipe
        self.dependencies: dict[str, Dependencies | None] = {}

    def workflow(self, recipe: Recipe) -> Workflow:
        return load_workflow(STOCK_WORKFLOWS[recipe.search], Workflow)

    def validate(self, problem: Problem, recipe: Recipe) -> None:
        """Raise InputError if it does not fit the problem or the recipe."""
        with user_code.blaming_user_code():
            self.workflow(recipe).validate(Context(problem, recipe=recipe))

    def for_manifest(self, recipe: Recipe) -> dict[str, Any]:
        return {"workflow_version": self.workflow(recipe).version}

    def unused_settings(self, recipe: Recipe) -> dict[str, str]:
        """Why each of these settings has no effect."""
        return _of_other_searches(recipe.search)


class ClassChoice(WorkflowChoice):
    def __init__(self, source: Any) -> None:
        self._workflow = load_workflow(source, Workflow)
        default = self._workflow.default_recipe
        if default is not None and not shipped_recipe(default):
            raise InputError(f"default_recipe must name a shipped recipe, not {quoted(default)}.")
        super().__init__(default)
        self.dependencies = {"the workflow": user_code.dependencies(source)}
        is_file = isinstance(source, str)
        self._code = (
            user_code.fingerprint(source) if is_file else settings_fingerprint(self._workflow)
        )

    def workflow(self, recipe: Recipe) -> Workflow:
        kind, stock = type(self._workflow), STOCK_WORKFLOWS[recipe.search]
        if stock is not Workflow and kind.breed is Workflow.breed:
            raise InputError(
                f"{kind.__name__} breeds as the genetic algorithm does, but this recipe is another "
                f"search. Subclass ludogen.{stock.__name__}, or use --recipe {DEFAULT_RECIPE}."
            )
        return self._workflow

    def for_manifest(self, recipe: Recipe) -> dict[str, Any]:
        kind, own = type(self._workflow), {}
        if kind is not STOCK_WORKFLOWS[recipe.search]:
            own = {"workflow": kind.__name__, "workflow_code": self._code}
        return super().for_manifest(recipe) | own

    def unused_settings(self, recipe: Recipe) -> dict[str, str]:
        return {}


class GraphChoice(WorkflowChoice):
    def __init__(self, wiring: Wiring, palette: Palette) -> None:
        wiring.refuse_faults()
        super().__init__(wiring.graph.recipe)
        self._palette = palette
        self._wiring, types = wiring, {step.node.name for step in wiring.steps.values()}
        self._code, self.dependencies = palette.fingerprint(types), palette.dependencies(types)

    def workflow(self, recipe: Recipe) -> Workflow:
        return load_workflow(GraphWorkflow(self._wiring), Workflow, self._wiring.graph.name)

    def validate(self, problem: Problem, recipe: Recipe) -> None:
        if recipe.search != "genetic":
            raise InputError(
                f"The workflow {self._wiring.graph.name} selects and breeds, so it needs a genetic "
                f"recipe such as {DEFAULT_RECIPE}, and not {recipe.search}."
            )
        wiring = Wiring(self._wiring.graph, self._palette.nodes, problem, recipe)
        wiring.refuse_faults()
        rehearse(wiring, problem, recipe)

    def for_manifest(self, recipe: Recipe) -> dict[str, Any]:
        graph = self._wiring.graph
        return {"workflow": graph.name, "graph": graph.as_data(), "workflow_code": self._code}

    def unused_settings(self, recipe: Recipe) -> dict[str, str]:
        return unread_settings(self._wiring)


def _of_other_searches(search: str) -> dict[str, str]:
    others = (names for other, names in _USED_ONLY_BY.items() if other != search)
    return {name: f"the search is {search}" for names in others for name in names}


def unread_settings(wiring: Wiring) -> dict[str, str]:
    """Why each of these settings of a recipe has no effect on this workflow."""
    if not wiring.is_stock():  # a user's node may read any
        return {}
    read = {
        setting
        for name, step in wiring.steps.items()
        for setting in wiring.settings_in_use(name)
        if setting not in step.settings
    }
    reason = f"no node of {wiring.graph.name} takes it from the recipe"
    unread = {*NODE_SETTINGS, *WIRING_SETTINGS} - read
    return _of_other_searches("genetic") | dict.fromkeys(unread, reason)


def choose_workflow(
    source: Any, allow: Iterable[str | Path], runs: str | Path | None
) -> WorkflowChoice:
    """Load what `--workflow` names. The `allow`ed files run only if a graph needs their nodes."""
    if source is None or shipped_recipe(source):
        return WorkflowChoice(shipped_recipe(source))
    if (graph := graph_named(source, runs)) is None:
        return ClassChoice(source)
    wiring = Wiring(graph, (palette := Palette()).nodes)
    if wiring.nodes.keys() != graph.nodes.keys():
        wiring = Wiring(graph, (palette := Palette(allow)).nodes)
    return GraphChoice(wiring, palette)
