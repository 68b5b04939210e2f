"""The workflow as it ran in one stored generation."""

from collections import Counter
from functools import cache
from typing import Any

from ...common.errors import LudogenError
from ...engine.declaration import Declaration
from ...engine.graphs.graph import graph_from_data
from ...engine.graphs.wiring import Wiring
from ...engine.node import Node, node
from ...engine.replay_loop import LAST_BREEDING_NODE
from ...engine.trace import LOOP_START
from ...evolution.recipe import NODE_SETTINGS, WIRING_SETTINGS, Recipe
from ...flows.searches import cma, distribution, eda
from ...report.workflow import edges_of, names_of, nodes_sql
from ...store.manifest import Manifest
from ...store.run import Run
from ...tasks import evaluate, initialise, islands, loop_start, opponents, record
from ...tasks.palette import Palette
from .documents import Document, setting_document
from .lab import Lab
from .node_tables import OpenNode

SETTINGS = {name: field for name, field in Recipe.model_fields.items() if field.description}
"""Those that a branch may be given by a node's form."""


@node(LOOP_START, settings=["population", "islands", "patience", "min_gain", "target", "elites"])
def _loop_start() -> None:
    """The parents that the generation before selected."""


@cache
def stock_declarations() -> dict[str, Declaration]:
    """Those of the palette's nodes, of the loop's own, and of the other searches', by name."""
    modules = (evaluate, initialise, islands, loop_start, opponents, record, cma, distribution, eda)
    others = [each for module in modules for each in vars(module).values()]
    nodes: list[Node[..., Any]] = [
        *Palette().nodes.values(),
        *(n for n in others if isinstance(n, Node)),
    ]
    return {each.name: each.declaration for each in (_loop_start, *nodes)}


def canvas(lab: Lab, run: Run, generation: int) -> Document:
    nodes, notes = run.nodes(generation), []
    if (recorded := nodes["generation"][0]) != generation or nodes["seconds"].has_nulls():
        try:
            nodes = lab.replays.of(run, generation, breeding_only=False).nodes
            notes.append("This generation was stored with no times, so these are from a replay.")
        except LudogenError as error:
            notes.append(f"These are the nodes of generation {recorded:,}, with no times. {error}")
    manifest = run.current_manifest().as_in(generation)
    if manifest.workflow and not manifest.graph:
        notes.append(f"Your class {manifest.workflow} may use other settings than the recipe's.")
    seconds, names = dict(nodes.select("node", "seconds").iter_rows()), names_of(nodes)
    in_file = _settings_in_file(lab, manifest, generation)
    boxes = [
        _box(name, manifest)
        | in_file.get(name, {})
        | {"seconds": seconds.get(name), "needs_trials": place > names.index(LAST_BREEDING_NODE)}
        for place, name in enumerate(names)
    ]
    recipe = Recipe(**manifest.recipe)
    return {
        "generation": generation,
        "seconds": run.summary(generation)["seconds"],
        "nodes": boxes,
        "edges": [edge._asdict() for edge in edges_of(nodes)],
        "settings": {
            name: setting_document(name, field, getattr(recipe, name))
            for name, field in SETTINGS.items()
        },
        "notes": notes,
        "sql": nodes_sql(run, generation),
    }


def _box(name: str, manifest: Manifest) -> Document:
    """A node's name, help and settings. One that ran twice has a number after its name."""
    declaration = stock_declarations().get(name.partition(" #")[0])
    settings = declaration.settings if declaration else SETTINGS
    hidden = {*declaration.unless} if declaration else set()  # the stock workflow labels first
    hidden |= {*NODE_SETTINGS, *WIRING_SETTINGS} if manifest.graph else set()
    return {
        "name": name,
        "about": declaration and declaration.about,
        "is_own": declaration is None,
        "settings": [each for each in settings if each not in hidden],
        "own": {},
    }


def _settings_in_file(lab: Lab, manifest: Manifest, generation: int) -> dict[str, Document]:
    """For each node of a workflow file, by its name in the trace: its own and the recipe's."""
    if not manifest.graph:
        return {}
    wiring = Wiring(graph_from_data(manifest.graph), lab.files.palette().nodes)
    steps = [*(wiring.breeding.steps if generation else ()), *wiring.selection.steps]
    calls, found = Counter[str](), {}
    for step in () if wiring.faults else steps:
        declaration = step.node.declaration
        calls[declaration.name] += 1
        number = f" #{calls[declaration.name]}" * (calls[declaration.name] > 1)
        own = {name: field.default for name, field in declaration.options.items()} | step.settings
        shared = [name for name in wiring.settings_in_use(step.name) if name not in own]
        found[declaration.name + number] = {
            "about": declaration.about,
            "own": own,
            "settings": shared,
        }
    return found


def stored_node(lab: Lab, run: Run, generation: int, name: str) -> OpenNode:
    tables, replay = lab.replays.node(run, generation, name)
    notes = []
    if replay.kept_genomes < run.manifest.as_in(generation).recipe["population"]:
        notes.append(
            f"This generation's genomes were dropped, but for {replay.kept_genomes:,} parents and "
            "champions. The rest are rebuilt here, and have nothing to be checked against."
        )
    return OpenNode(tables, run.table("genes"), run.table("alleles"), notes)
