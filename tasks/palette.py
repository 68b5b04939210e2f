"""The nodes that a workflow file may name: the stock ones, and those in allowed files."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..common import user_code
from ..common.dependencies import Dependencies
from ..common.errors import InputError
from ..common.text import as_name
from ..engine.graphs.ends import ENDS
from ..engine.node import Node
from . import crossover, initialise, merge, mutate, pair, rows, select, split

_MODULES = {
    "Selection": [select],
    "Pairing": [pair],
    "Rows": [rows, split, merge],
    "Crossover": [crossover],
    "Mutation": [mutate, initialise],
}
OWN_GROUP = "Yours"


def stock_groups() -> dict[str, list[Node[..., Any]]]:
    """Every node in these modules, but for the one that the loop calls for generation 0."""
    return {
        group: [
            each
            for module in modules
            for each in vars(module).values()
            if isinstance(each, Node) and each is not initialise.random_players
        ]
        for group, modules in _MODULES.items()
    }


class Palette:
    def __init__(self, allowed: str | Path | Iterable[str | Path] = ()) -> None:
        """Of the `allowed` files, it runs those that are Python, and takes their nodes."""
        self.groups = stock_groups()
        self.nodes = {each.name: each for group in self.groups.values() for each in group}
        self.own: dict[str, tuple[Path, str]] = {}
        """The file and the variable of each of the user's nodes, by its display name."""
        allowed = [allowed] if isinstance(allowed, str | Path) else allowed
        code = (user_code.file_of(str(each)) for each in allowed if user_code.is_code(str(each)))
        for file in {each.resolve(): each for each in code}.values():
            for variable, found in user_code.defined_in(file).items():
                if isinstance(found, Node) and found not in self.nodes.values():
                    self._add(found, file, variable)

    def _add(self, node: Node[..., Any], file: Path, variable: str) -> None:
        """A name that is taken gets the file's, so that a file never changes its meaning."""
        taken = {as_name(each.name) for each in (*self.nodes.values(), *ENDS)}
        if as_name(node.name) in taken:
            node = node.renamed(f"{node.name} ({file.name})")
        if as_name(node.name) in taken:
            raise InputError(f'Two of your nodes are named "{node.name}". Rename one.')
        self.nodes[node.name], self.own[node.name] = node, (file, variable)
        self.groups.setdefault(OWN_GROUP, []).append(node)

    def references(self, types: Iterable[str]) -> dict[str, str]:
        """Those of these nodes that are the user's, each as `FILE.py:name`."""
        return {each: "{}:{}".format(*self.own[each]) for each in sorted(types) if each in self.own}

    def fingerprint(self, types: Iterable[str]) -> str | None:
        """Of the code behind these nodes. None if they are all stock ones."""
        parts = sorted(set(map(user_code.fingerprint, self.references(types).values())))
        return hashlib.sha256(" ".join(parts).encode()).hexdigest() if parts else None

    def dependencies(self, types: Iterable[str]) -> dict[str, Dependencies | None]:
        found = self.references(types).items()
        return {f'the node "{name}"': user_code.dependencies(code) for name, code in found}
