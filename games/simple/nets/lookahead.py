"""A small tree search that a net guides, for games with no luck and nothing hidden.

It picks lines as AlphaZero does (PUCT), values all of a position's moves in one call of the net,
and stops searching wherever it has proved the result.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from typing import Any

import numpy as np

MAX_POSITIONS, MAX_DESCENTS = 400, 100
"""For each move that is made."""
EXPLORATION = 1.5


class Node:
    def __init__(self, state: Any, seat: int | None, values: np.ndarray, priors: Any = ()) -> None:
        """`values` are by seat. `priors` are the net's chances of its moves."""
        self.state, self.seat, self.priors = state, seat, priors
        self.values, self.visits, self.is_exact = values, 1, seat is None
        self.children: Sequence[Node] = ()


def search(root: Node, children_of: Callable[[Node], Sequence[Node]], win: float) -> None:
    """Give the root children whose values have been searched. No value is higher than a `win`."""
    positions = 0
    for _ in range(MAX_DESCENTS):
        path = [root]
        while path[-1].children and not path[-1].is_exact:
            path.append(_most_promising(path[-1]))
        if not (leaf := path[-1]).is_exact:
            leaf.children = children_of(leaf)
            positions += len(leaf.children)
        values = leaf.values if leaf.is_exact else _best(leaf, leaf.children).values
        for node in reversed(path):
            _update(node, values, win)
        if root.is_exact or positions >= MAX_POSITIONS:
            return


def best_place(root: Node, win: float) -> int:
    """The move that is proved best, or else the most searched of those that may be."""
    children, seat = root.children, root.seat
    if root.is_exact:
        return children.index(_proved_best(root, win))
    top = _best(root, children)
    hopeful = [each for each in children if each is top or not each.is_exact]
    return children.index(max(hopeful, key=lambda each: (each.visits, each.values[seat])))


def _best(node: Node, children: Sequence[Node]) -> Node:
    return max(children, key=lambda child: child.values[node.seat])


def _proved_best(node: Node, win: float) -> Any:
    """The child that settles the node's value, or None if none does yet."""
    proved = [child for child in node.children if child.is_exact]
    best = _best(node, proved) if proved else None
    is_settled = best and (len(proved) == len(node.children) or best.values[node.seat] >= win)
    return best if is_settled else None


def _most_promising(node: Node) -> Node:
    bonus = EXPLORATION * sqrt(node.visits)
    promise = [
        child.values[node.seat] + (0 if child.is_exact else bonus * prior / child.visits)
        for child, prior in zip(node.children, node.priors, strict=True)
    ]
    return node.children[promise.index(max(promise))]


def _update(node: Node, values: np.ndarray, win: float) -> None:
    node.visits += 1
    if best := _proved_best(node, win):
        node.values, node.is_exact = best.values, True
    elif not node.is_exact:
        node.values = node.values + (values - node.values) / node.visits
