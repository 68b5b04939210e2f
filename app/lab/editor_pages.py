"""The palette, and the state of each node of a workflow, as the editor takes them."""

from ...engine.columns import kind_of
from ...engine.declaration import Declaration
from ...engine.graphs.ends import ENDS
from ...engine.graphs.wiring import Wiring
from ...evolution.problem import Problem
from ...evolution.recipe import Recipe
from ...flows.evolve.preview import Preview
from ...tasks.palette import Palette
from .documents import Document, setting_document


def palette_document(palette: Palette) -> list[Document]:
    """The ends are in no group, as they cannot be added."""
    groups = [*palette.groups.items(), (None, ENDS)]
    return [_type(node.declaration) | {"group": group} for group, nodes in groups for node in nodes]


def _type(declared: Declaration) -> Document:
    inputs = [
        {
            "label": declared.label(name),
            "kind": declared.kind_taken(name),
            "needs": list(declared.needs.get(name, ())),
        }
        for name in declared.inputs
    ]
    return {
        "name": declared.name,
        "about": declared.about.replace("`", ""),
        "inputs": inputs,
        "takes_any_number": declared.takes_any_number,
        "outputs": list(declared.outputs),
        "gives": declared.gives and list(declared.gives),
        "kind": kind_of(declared.gives or ()),
        "adds": None if declared.adds is None else list(declared.adds),
        "suits": [kind.__name__ for kind in declared.suits],
        "settings": [
            setting_document(name, field, field.default if name in declared.options else None)
            | {"is_recipes": name not in declared.options}
            for name, field in declared.fields.items()
        ],
    }


def wiring_document(
    wiring: Wiring,
    problem: Problem | None = None,
    recipe: Recipe | None = None,
    made: tuple[str, Preview] | None = None,
) -> Document:
    key, preview = made or (None, None)
    nodes = {}
    for name in wiring.graph.nodes:
        error = wiring.faults.get(name) or (preview and preview.errors.get(name))
        nodes[name] = {
            "error": error and _about_this_node(error, wiring, name),
            "is_loose": name in wiring.loose,
            "selects": wiring.selects(name),
            "settings": wiring.settings_in_use(name) if name in wiring.nodes else [],
        }
    document = {
        "nodes": nodes,
        "shapes": {wire: it._asdict() | {"kind": it.kind} for wire, it in wiring.shapes.items()},
        "rows": {wire: len(table) for wire, table in preview.tables.items()} if preview else {},
        "preview": key,
    }
    if problem and recipe:
        document["genes"] = [kind.__name__ for kind in type(problem.genes).__mro__]
        document["recipe"] = {
            name: setting_document(name, field, getattr(recipe, name))["value"]
            for name, field in Recipe.model_fields.items()
        }
    if preview and recipe:
        fewest = preview.tables[wiring.selection.start]["trials"].min()
        document["trials"] = {"played": fewest, "usual": recipe.trials * bool(fewest)}
    return document


def _about_this_node(error: str, wiring: Wiring, name: str) -> str:
    """The node's box shows it, so it need not say which node."""
    title = wiring.title(name)
    return f"It {error}" if name in wiring.faults else error.replace(title, "It")
