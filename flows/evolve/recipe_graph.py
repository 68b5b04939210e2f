"""The nodes and wires that the stock `Workflow` uses under a recipe, as a graph."""

from collections.abc import Mapping
from typing import Any

from ... import tasks
from ...common.errors import InputError
from ...engine.graphs import ends
from ...engine.graphs.graph import Graph, GraphNode
from ...engine.graphs.wiring import Wiring
from ...engine.node import Node
from ...evolution.recipe import Recipe
from ...tasks.palette import Palette
from ...tasks.select import SELECTORS


def recipe_graph(name: str, recipe: Recipe, base: str, changes: Mapping[str, Any]) -> Graph:
    """`changes` are where `recipe` differs from the shipped `base`. They become nodes' settings."""
    if recipe.search != "genetic":
        raise InputError(
            f"{name} draws each generation from a distribution ({recipe.search}), so it has no "
            "selection and breeding to wire. Begin from knime or refined."
        )
    nodes: dict[str, GraphNode] = {}

    def add(name: str, node: Node[..., Any], *inputs: str) -> str:
        nodes[name] = GraphNode(type=node.name, inputs=list(inputs))
        return name

    players = add("players", ends.players)
    parents = add("parents", ends.parents, add("selector", SELECTORS[recipe.selection], players))
    pairs = add("pairs", tasks.cross_join_parents, parents)
    offspring = add("offspring", tasks.cross_join_offspring, pairs)
    # The stock workflow skips this when the rows fit, and then it changes nothing.
    split = add("split", tasks.split_rows, add("sample", tasks.sample_rows, offspring))
    labels = add("crossover_labels", tasks.label_parents, f"{split}.matching")
    crossed = add("crossover", tasks.cross_genes, labels, parents)
    copies = add("copies", tasks.join_parent, f"{split}.rest", parents)
    to_mutate = (
        add("to_mutate", tasks.concatenate, crossed, copies) if recipe.mutate_all else copies
    )
    labels = add("mutation_labels", tasks.label_mutations, to_mutate)
    branches = [add("mutation", tasks.mutate_genes, labels)]
    if not recipe.mutate_all:
        branches.insert(0, crossed)
    if recipe.count("elites"):
        branches.insert(0, add("elites", tasks.copy_elites, parents))
    add("children", ends.children, add("generation", tasks.concatenate, *branches))
    return with_recipe(Graph(name=name, nodes=nodes), base, changes)


def with_recipe(graph: Graph, base: str, changes: Mapping[str, Any]) -> Graph:
    """The graph under the shipped recipe `base`, with `changes` set on the nodes that read them."""
    wiring = Wiring(graph, Palette().nodes)
    for name, node in wiring.nodes.items():
        # After a user's node, it is not known whether a column takes a setting's place.
        is_known = wiring.shapes.keys() >= set(wiring.wires[name])
        for key in filter(changes.__contains__, wiring.settings_in_use(name)):
            if key in node.declaration.settings and (
                is_known or key not in node.declaration.unless
            ):
                wiring.graph.nodes[name].settings.setdefault(key, changes[key])
    return wiring.graph.model_copy(update={"recipe": base})
