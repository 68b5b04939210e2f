"""Finding a workflow by what users call it, and `ludogen workflow`, which writes one out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...common.errors import InputError, quoted, would_overwrite
from ...common.files import replace
from ...common.settings import locate, names_a_file, presets, read_toml
from ...common.text import as_name, as_path
from ...common.user_code import is_code
from ...engine.graphs.graph import Graph, graph_from_data, graph_from_toml, is_graph
from ...engine.graphs.python import as_python
from ...engine.graphs.wiring import Wiring
from ...evolution.recipe import RECIPES, Recipe, as_changes, load_recipe
from ...games.catalog import DEFAULT_PROBLEM, PROBLEMS
from ...store.export import output_path
from ...store.finding import open_run
from ...store.manifest import Manifest
from ...store.run_recipe import recipe_changes
from ...tasks.palette import Palette
from ..resuming import short_name
from .recipe_graph import recipe_graph, with_recipe

RUN_PREFIX = "run:"


def shipped_recipe(source: object) -> str | None:
    """The shipped recipe that this names, if it does. As a workflow, it is the stock one."""
    is_shipped = isinstance(source, str) and as_name(source) in presets(RECIPES)
    return as_name(str(source)) if is_shipped else None


def graph_named(source: Any, runs: str | Path | None) -> Graph | None:
    """The graph in a TOML file, in `run:NAME`, or in its data. None for Python, or for nothing."""
    if isinstance(source, Mapping):
        return graph_from_data(source)
    if not isinstance(source, str | Path) or is_code(name := str(source).strip()):
        return None
    if name.lower().startswith(RUN_PREFIX):
        run = open_run(name[len(RUN_PREFIX) :], runs)
        return graph_of_run(run.name, run.manifest)
    if not names_a_file(name):
        raise InputError(
            f"Name a workflow as FILE.toml, FILE.py:Name or run:NAME, not {quoted(name)}."
        )
    return graph_from_toml(read_toml(as_path(name)), name)


def graph_of_run(name: str, manifest: Manifest) -> Graph:
    if manifest.graph:
        return with_recipe(graph_from_data(manifest.graph), *recipe_changes(manifest))
    if manifest.workflow:
        raise InputError(
            f"Run {name} uses your class {manifest.workflow}, which is code and has no graph."
        )
    return recipe_graph(name, Recipe(**manifest.recipe), *recipe_changes(manifest))


def graph_of(source: str | Path, runs: str | Path | None = None) -> Graph:
    """The graph of a recipe, of a workflow file or of `run:NAME`."""
    if is_code(str(source)):
        raise InputError(f"{source} is code, and only a recipe, a run or a file has a graph.")
    is_run = str(source).strip().lower().startswith(RUN_PREFIX)
    if is_run or is_graph(read_toml(locate("recipe", source, RECIPES))):
        graph = graph_named(source, runs)
        assert graph
        return graph
    recipe = load_recipe(source, DEFAULT_PROBLEM, builtins=PROBLEMS)
    name = shipped_recipe(source) or short_name(source)
    return recipe_graph(name, recipe, *as_changes(recipe, name, DEFAULT_PROBLEM))


def write_workflow(
    source: str | Path,
    out: str | Path | None = None,
    *,
    allow: Sequence[str | Path] = (),
    runs: str | Path | None = None,
) -> str:
    """A recipe's, a file's or `run:NAME`'s workflow as TOML, also saved if `out` is given.

    If `out` ends in .py, it is Python. `allow` names the files of any nodes of your own in it.
    """
    path = None if out is None else output_path(out, (".toml", ".py"))
    graph = graph_of(source, runs)
    if path and path.suffix.lower() == ".py":
        palette = Palette(allow)
        text = as_python(Wiring(graph, palette.nodes), palette.own)
    else:
        text = graph.as_toml()
    if path:
        if path.exists() and path.read_bytes() != text.encode():
            raise would_overwrite(out)
        replace(path, text.encode())
    return text
