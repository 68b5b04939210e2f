"""A workflow as nodes and wires, and its TOML file. It is data, and can name no code to load."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ...common.errors import InputError, quoted, unknown
from ...common.settings import presets, with_plain_keys
from ...common.text import as_key, as_name
from ...evolution.recipe import RECIPES

FORMAT = 1
MAX_NODES = 60
NODE_KEYS = ("type", "inputs", "position", "bypassed")
"""In a file, any other key of a node is one of its settings."""
_NODE_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_HEADING = (
    "A Ludogen workflow. Run it with `ludogen evolve --workflow FILE`, or open it in the lab."
)


class GraphNode(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: str
    """The node's display name, such as `Top k Selector`."""
    inputs: list[str] = Field(default=[], max_length=MAX_NODES)
    """For each input in order: a node's name, `name.output`, or nothing if it is open."""
    settings: dict[str, Any] = {}
    position: tuple[int, int] | None = None
    bypassed: bool = False

    @field_validator("inputs")
    @classmethod
    def _as_keys(cls, inputs: list[str]) -> list[str]:
        return [".".join(map(as_key, wire.split("."))) for wire in inputs]


class Graph(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    """Its file's name, by which SQL knows it."""
    recipe: str | None = None
    """The shipped recipe that a run of it uses, unless another is named."""
    nodes: dict[str, GraphNode]

    @field_validator("recipe")
    @classmethod
    def _is_shipped(cls, recipe: str | None) -> str | None:
        if recipe is not None and as_name(recipe) not in presets(RECIPES):
            raise unknown("shipped recipe", recipe, presets(RECIPES))
        return recipe and as_name(recipe)

    @field_validator("nodes")
    @classmethod
    def _are_few_and_named(cls, nodes: dict[str, GraphNode]) -> dict[str, GraphNode]:
        if len(nodes) > MAX_NODES:
            raise InputError(f"A workflow has at most {MAX_NODES} nodes, not {len(nodes):,}.")
        if odd := [name for name in nodes if not _NODE_NAME.fullmatch(name)]:
            raise InputError(
                f"{quoted(odd[0])} cannot name a node. Begin with a letter, and use up to 64 "
                "letters, digits and _."
            )
        return nodes

    def as_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def as_toml(self) -> str:
        nodes = {}
        for name, node in self.as_data()["nodes"].items():
            settings, position = node.pop("settings", {}), node.pop("position", None)
            nodes[name] = node | {k: v for k, v in settings.items() if k not in NODE_KEYS}
            nodes[name] |= {"position": position} if position else {}
        head = {"format": FORMAT} | ({"recipe": self.recipe} if self.recipe else {})
        return f"# {_HEADING}\n{tomlkit.dumps(head | {'nodes': nodes})}"


def graph_from_data(data: Mapping[str, Any], source: str = "the workflow") -> Graph:
    try:
        return Graph.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = [str(part) for part in first["loc"] if isinstance(part, str)]
        if first["type"] == "value_error":
            raise InputError(f"In {source}: {first['msg'].removeprefix('Value error, ')}") from None
        what = f"the {place[2]} of the node {place[1]}" if len(place) > 2 else ".".join(place)
        reason = "it is missing" if first["type"] == "missing" else first["msg"].lower()
        raise InputError(f"In {source}: {what} cannot be used: {reason}.") from None


def is_graph(values: Mapping[str, Any]) -> bool:
    """Whether what a TOML file holds is meant as a workflow, and not as a recipe."""
    return bool(values.keys() & {"nodes", "node"})


def graph_from_toml(values: Mapping[str, Any], file: str | Path) -> Graph:
    """The workflow in what a TOML file holds. Its wires are checked later, against a palette."""
    if not isinstance(values.get("nodes"), Mapping):
        raise InputError(
            f"{file} is not a workflow, which has a section [nodes.NAME] for each node. "
            "`ludogen workflow knime` shows one."
        )
    try:
        if str(found := values.get("format", FORMAT)) != str(FORMAT):
            raise InputError(
                f"This Ludogen reads format {FORMAT}, not {quoted(found)}. Upgrade it."
            )
        if strays := [key for key in values if key not in ("format", "recipe", "nodes")]:
            raise InputError(f"{quoted(strays[0])} belongs under a node, or else in a recipe.")
        nodes = {name: _node(name, each) for name, each in with_plain_keys(values["nodes"]).items()}
    except InputError as error:
        raise InputError(f"In {file}: {error}") from None
    data = {"name": Path(file).stem.strip(), "recipe": values.get("recipe"), "nodes": nodes}
    return graph_from_data(data, str(file))


def _node(name: str, values: Any) -> dict[str, Any]:
    if not isinstance(values, Mapping):
        raise InputError(f"The node {name} needs a section of its own, [nodes.{name}].")
    values = with_plain_keys(values)
    node = {key: values.pop(key) for key in NODE_KEYS if key in values}
    if isinstance(node.get("inputs"), str):
        node["inputs"] = [each for each in node["inputs"].split(",") if each.strip()]
    return node | {"settings": values}
