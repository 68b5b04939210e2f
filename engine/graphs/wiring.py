"""Checking a workflow's nodes and wires without running any, and putting them in order."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...common.errors import InputError, quoted, unknown
from ...common.text import as_name
from ...evolution.problem import Problem
from ...evolution.recipe import Recipe
from ..added_columns import adds_columns
from ..columns import kind_of
from ..node import Node
from . import ends
from .graph import NODE_KEYS, Graph
from .shapes import Shape, Shapes

Palette = Mapping[str, Node[..., Any]]
"""The nodes that a workflow may name, by their display names."""


class Step(NamedTuple):
    """One node of a workflow, ready to call."""

    name: str
    node: Node[..., Any]
    inputs: list[str]
    """Wires, each named after the output that it comes from."""
    settings: dict[str, Any]
    """Its own, checked."""

    @property
    def outputs(self) -> list[str]:
        return [f"{self.name}.{each}" for each in self.node.declaration.outputs] or [self.name]

    @property
    def options(self) -> dict[str, Any]:
        """Those of its settings that are its function's arguments."""
        parameters = self.node.declaration.option_parameters
        return {parameters[k].name: v for k, v in self.settings.items() if k in parameters}

    @property
    def recipe_settings(self) -> dict[str, Any]:
        """Those of its settings that stand in for the recipe's."""
        return {k: v for k, v in self.settings.items() if k not in self.node.declaration.options}


class Half(NamedTuple):
    """Selection, from Players to Parents, or breeding, from Parents to Children."""

    start: str
    steps: list[Step]
    end: str
    result: str | None
    """The wire into its end. None if a fault keeps the table from getting there."""


class Wiring:
    """A workflow's steps, and each node's fault if it has one.

    A node with a fault has no step, and nor has any that depends on it.
    """

    def __init__(
        self,
        graph: Graph,
        palette: Palette,
        problem: Problem | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        """A `problem` adds the check of the genes, and a `recipe` that of its rules' columns."""
        self.graph, self._problem, self._recipe = graph.model_copy(deep=True), problem, recipe
        self.faults: dict[str, str] = {}
        """By a node's name: the rest of a sentence that begins with that node."""
        self.nodes = self._known_nodes(palette)
        self._players, self._parents, self._children = map(self._end, ends.ENDS)
        has_more = problem is None or adds_columns(problem)
        self._shapes = Shapes([each.declaration for each in self.nodes.values()], has_more)
        self.shapes: dict[str, Shape] = {}
        """By wire: what is known of its table."""
        self.steps: dict[str, Step] = {}
        """In an order that follows from the wires alone, as the random streams follow from it."""
        self.wires: dict[str, list[str]] = {}
        """By node: the wires into it, each followed back through any nodes that are bypassed."""
        self._starts: dict[str, set[str]] = {}
        """For each node that has been visited: the ends that its tables come from."""
        self._visit(self._players, [])
        self._visit(self._parents, [])
        self._visit(self._children, [])
        self.loose = [name for name in graph.nodes if name not in self._starts]
        """The nodes whose tables reach neither Parents nor Children."""
        for name in self.loose:
            self._visit(name, [])
        self.selection = self._half(self._players, self._parents)
        self.breeding = self._half(self._parents, self._children)

    def title(self, name: str) -> str:
        """The words with which an error about this node begins."""
        return f'The node "{self.graph.nodes[name].type}" ({name})'

    def refuse_faults(self) -> None:
        """Raise InputError, naming the node, unless the workflow is whole."""
        loose = dict.fromkeys(self.loose, "leads nowhere. Wire it on, or delete it.")
        for name, fault in [*self.faults.items(), *loose.items()]:
            raise InputError(f"In the workflow {self.graph.name}: {self.title(name)} {fault}")

    def shared_settings(self) -> dict[str, Any]:
        """`elites`, if the workflow decides it. Selectors and samples have to allow for them."""
        for name, node in self.nodes.items():
            drawn = self.graph.nodes[name]
            if "elites" in node.declaration.fields and not (drawn.bypassed or name in self.loose):
                own = self.steps[name].settings if name in self.steps else {}
                return {"elites": own["elites"]} if "elites" in own else {}
        return {"elites": 0}

    def settings_in_use(self, name: str) -> list[str]:
        """The settings that a node reads, given the columns of its input."""
        declaration, wires = self.nodes[name].declaration, self.wires.get(name, [])
        given = {
            column for wire in wires if wire in self.shapes for column in self.shapes[wire].columns
        }
        return [each for each in declaration.fields if declaration.unless.get(each) not in given]

    def all_settings(self, step: Step) -> dict[str, Any]:
        """A node's own settings, and those that it takes from the recipe, if that is known."""
        declaration = step.node.declaration
        shared = declaration.fields.keys() - declaration.options.keys() if self._recipe else ()
        return {name: getattr(self._recipe, name) for name in shared} | step.settings

    def is_stock(self) -> bool:
        """Whether it calls no node of the user's."""
        return all(step.node.is_stock for step in (*self.selection.steps, *self.breeding.steps))

    def outputs(self, name: str) -> list[str]:
        """The wires out of a node."""
        return Step(name, self.nodes[name], [], {}).outputs

    def selects(self, name: str) -> bool:
        """Whether a node's tables come from Players, and not by way of Parents."""
        return self._players in self._starts[name]

    def _known_nodes(self, palette: Palette) -> dict[str, Node[..., Any]]:
        by_type = {as_name(each.name): each for each in (*palette.values(), *ends.ENDS)}
        nodes = {}
        for name, drawn in self.graph.nodes.items():
            if node := by_type.get(as_name(drawn.type)):
                nodes[name], drawn.type = node, node.name
            else:
                self.faults[name] = (
                    "is neither a stock node nor in a file that was allowed. "
                    f"{unknown('type', drawn.type, palette)}"
                )
        return nodes

    def _end(self, end: Node[..., Any]) -> str:
        names = [name for name, node in self.nodes.items() if node is end]
        if len(names) != 1:
            found = " and ".join(names) or "none"
            raise InputError(
                f'The workflow {self.graph.name} needs one node "{end.name}", and has {found}.'
            )
        return names[0]

    def _visit(self, name: str, path: list[str]) -> None:
        """Make the steps of all that this node depends on, and then its own."""
        if name in self._starts:
            return
        if name in path:
            cycle = " → ".join(reversed([*path[path.index(name) :], name]))
            self.faults.setdefault(name, f"is in a cycle: {cycle}.")
            return
        sources = [wire.partition(".")[0] for wire in self.graph.nodes[name].inputs]
        for source in filter(self.graph.nodes.__contains__, sources):
            self._visit(source, [*path, name])
        self._starts[name] = {start for each in sources for start in self._starts.get(each, ())}
        if name in self.nodes:
            try:
                self._add(name, self.nodes[name])
            except InputError as error:
                self.faults.setdefault(name, str(error))
        if name in (self._players, self._parents):
            self._starts[name] = {name}

    def _add(self, name: str, node: Node[..., Any]) -> None:
        """Raise InputError with the node's fault, once the shapes of its outputs are noted."""
        drawn, declaration = self.graph.nodes[name], node.declaration
        wires = self.wires[name] = [self._source_of(wire) for wire in drawn.inputs]
        given = [self.shapes.get(wire) for wire in wires]
        step = Step(name, node, wires, {})
        shape = given[0] if drawn.bypassed and given else self._shapes.of_output(declaration, given)
        self.shapes |= dict.fromkeys(step.outputs, shape) if shape else {}
        if drawn.bypassed and (node in ends.ENDS or declaration.outputs or not declaration.inputs):
            raise InputError("cannot be bypassed.")
        try:
            drawn.settings = declaration.checked(drawn.settings)
        except InputError as error:
            raise InputError(f"has a bad setting. {error}") from None
        for fault in self._faults_of(step._replace(settings=drawn.settings), given):
            raise InputError(fault)
        if not drawn.bypassed and name not in self.faults:
            self.steps[name] = step._replace(settings=drawn.settings)

    def _source_of(self, wire: str) -> str:
        """The wire, followed back through any nodes that are bypassed."""
        is_bypassed = wire in self.graph.nodes and self.graph.nodes[wire].bypassed
        return (self.wires.get(wire) or [""])[0] or wire if is_bypassed else wire

    def _faults_of(self, step: Step, given: list[Shape | None]) -> Iterator[str]:
        declaration, drawn = step.node.declaration, self.graph.nodes[step.name]
        ports = declaration.ports(len(step.inputs))[: 1 if drawn.bypassed else None]
        if len(step.inputs) > len(ports) and not drawn.bypassed:
            taken = ", ".join(map(declaration.label, ports)) or "none"
            yield f"has {len(step.inputs)} inputs, but takes {len(ports)}: {taken}."
        for port, wire in zip(ports, [*drawn.inputs, *[""] * len(ports)], strict=False):
            yield from self._faults_of_wire(declaration.label(port), wire)
        if drawn.bypassed:
            return
        for key in filter(NODE_KEYS.__contains__, declaration.options):
            yield f"has a parameter {key}, which is a word that workflow files use. Rename it."
        for other in self.steps.values():
            if "elites" in declaration.fields.keys() & other.node.declaration.fields:
                yield f"copies the elites, as {other.name} does. A workflow has one count of them."
        if self._problem and (reason := declaration.unsuited(self._problem.genes)):
            yield reason
        starts = self._starts[step.name]
        breeds = len(starts) > 1 or kind_of(declaration.gives or ["player_id"]) != "players"
        if self._players in starts and breeds:
            yield "breeds from Players, but only Parents go on to the next generation."
        if step.name == self._parents and not starts:
            yield "gets no table from Players."
        yield from self._shapes.faults(declaration, self.all_settings(step), step.inputs, given)
        for setting in step.settings.keys() - set(self.settings_in_use(step.name)):
            yield (
                f"has {declaration.unless[setting]} in its input, so its {setting} would do "
                "nothing. Set that on the node that adds the column."
            )

    def _faults_of_wire(self, port: str, wire: str) -> Iterator[str]:
        source, _, output = wire.partition(".")
        if not wire:
            yield f"has an open input: {port}."
        elif source not in self.graph.nodes:
            yield f"has the input {quoted(wire)}, but no node has that name."
        elif source == self._children:
            yield "reads Children, where the workflow ends."
        elif source in self.nodes:
            outputs = self.nodes[source].declaration.outputs
            if output not in (outputs or [""]):
                wires = " or ".join(f"{source}.{each}" for each in outputs) or source
                yield f"has the input {quoted(wire)}. Write {wires}."

    def _half(self, start: str, end: str) -> Half:
        feeds_parents = set(list(self._starts)[: list(self._starts).index(self._parents)])
        steps, available = [], {start}
        for name, step in self.steps.items():
            selects = name in feeds_parents or self.selects(name)
            is_here = selects == (start == self._players) and step.node not in ends.ENDS
            if is_here and available.issuperset(step.inputs):
                steps.append(step)
                available.update(step.outputs)
        result = self.steps[end].inputs[0] if end in self.steps else None
        return Half(start, steps, end, result if result in available else None)
