"""The editor's routes. The page holds the workflow, and sends it with each request."""

from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...common.commands import as_typed
from ...common.errors import LudogenError
from ...common.files import replace
from ...common.settings import MAX_FILE_BYTES, parse_toml
from ...common.text import decode
from ...engine.graphs.graph import MAX_NODES, Graph, graph_from_data, graph_from_toml
from ...engine.graphs.python import as_python
from ...engine.graphs.wiring import Wiring
from ...evolution.recipe import NODE_SETTINGS, WIRING_SETTINGS
from ...flows.evolve.chosen_workflow import unread_settings
from ...flows.evolve.recipes import new_recipe
from ...flows.evolve.workflow_files import RUN_PREFIX, graph_of
from ...store.finding import open_run
from ...store.run import Run
from ...store.run_recipe import recipe_changes
from ...store.saved_workflows import workflow_file
from ..arena.routes import reply
from .documents import Document
from .editor_pages import palette_document, wiring_document
from .forms import Form, Setup, rules_of, workflow_source
from .lab import Lab, TheLab

api = APIRouter(prefix="/api/editor", include_in_schema=False)


class Drawn(Form):
    graph: dict[str, Any]

    def wiring(self, lab: Lab) -> Wiring:
        return Wiring(graph_from_data(self.graph), lab.files.palette().nodes)


class Tried(Drawn):
    setup: Setup = Setup()
    with_tables: bool = False


class Saved(Drawn):
    replaces: str | None = None
    """The version of the file that it may overwrite."""


def _opened(lab: Lab, graph: Graph) -> Document:
    """With each type's name as the palette spells it."""
    return {"graph": Wiring(graph, lab.files.palette().nodes).graph.model_dump(mode="json")}


def _version(file: Path) -> str | None:
    """What tells the page that a saved file has been edited or deleted since it was read."""
    return sha256(file.read_bytes()).hexdigest() if file.exists() else None


def _setup_of(lab: Lab, run: Run) -> Setup:
    """As near to the run's as the form can say."""
    manifest = run.manifest
    if (problem := manifest.game or manifest.problem) not in lab.files.problems():
        return Setup()
    is_preset = manifest.rules_name in rules_of(problem)
    in_graph = () if manifest.workflow_code else (*NODE_SETTINGS, *WIRING_SETTINGS)
    _, changes = recipe_changes(manifest)
    settings = {k: v for k, v in changes.items() if k not in ("budget", "generations", *in_graph)}
    rules = {} if is_preset else {k: v for k, v in (manifest.rules or {}).items() if v is not None}
    return Setup(
        problem=problem,
        rules=manifest.rules_name or "" if is_preset else "",
        seats=str(manifest.seats or ""),
        rule=" ".join(f"{key}={as_typed(value)}" for key, value in rules.items()),
        settings=" ".join(f"{key}={as_typed(value)}" for key, value in settings.items()),
    )


@api.get("/palette")
def palette(lab: TheLab) -> Response:
    return reply({"types": palette_document(lab.files.palette()), "max_nodes": MAX_NODES})


@api.get("/open")
def open_workflow(lab: TheLab, source: str) -> Response:
    opened = _opened(lab, graph_of(workflow_source(source, lab.store), lab.store))
    if source.startswith(RUN_PREFIX):
        opened["setup"] = _setup_of(lab, open_run(source, lab.store)).model_dump()
    elif source.endswith(".toml"):
        opened["version"] = _version(workflow_file(source, lab.store))
    return reply(opened)


@api.get("/version")
def version(lab: TheLab, name: str) -> Response:
    return reply({"version": _version(workflow_file(name, lab.store))})


@api.post("/upload")
async def upload(lab: TheLab, name: str, request: Request) -> Response:
    values = parse_toml(decode(await request.body(), name, MAX_FILE_BYTES), name)
    return reply(_opened(lab, graph_from_toml(values, name)))


@api.post("/check")
def check(lab: TheLab, tried: Tried) -> Response:
    """Each node's fault and columns, and `with_tables` also its rows on a real generation."""
    try:
        problem, settings = lab.previews.problem_and_settings(tried.setup)
        graph = graph_from_data(tried.graph)
        recipe = new_recipe(graph.recipe, problem, settings)
        wiring = Wiring(graph, lab.files.palette().nodes, problem, recipe)
        made = lab.previews.make(wiring, problem, recipe) if tried.with_tables else None
    except LudogenError as error:
        return reply(wiring_document(tried.wiring(lab)) | {"error": error.on_page})
    unused = {} if wiring.faults else unread_settings(wiring)
    notes = [f"{key} has no effect, as {unused[key]}." for key in settings if key in unused]
    return reply(wiring_document(wiring, problem, recipe, made) | {"notes": notes})


@api.post("/save")
def save(lab: TheLab, saved: Saved) -> Response:
    """Unfinished work is saved too. Any other version of the file than it `replaces` stays."""
    graph = saved.wiring(lab).graph
    file = workflow_file(graph.name, lab.store)
    if is_saved := _version(file) in (None, saved.replaces):
        replace(file, graph.as_toml().encode())
    place = {"name": file.stem, "path": str(file), "version": _version(file)}
    return reply(place | {"is_saved": is_saved})


@api.post("/export/{suffix}")
def export(lab: TheLab, suffix: Literal["toml", "py"], drawn: Drawn) -> Response:
    wiring = drawn.wiring(lab)
    text = as_python(wiring, lab.files.palette().own) if suffix == "py" else wiring.graph.as_toml()
    return Response(text, media_type="text/plain")
