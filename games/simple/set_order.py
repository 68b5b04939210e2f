"""Keeping a game's seeds repeatable although it uses sets.

Python goes through a set of text in another order in each process. A list that was made from one
cannot be told from any other, so a game whose code may do that has its moves and draws sorted.
"""

import ast
import re
from collections.abc import Callable, Iterable, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache, wraps
from numbers import Real
from pathlib import Path
from types import FunctionType
from typing import Any

from ...common.fingerprints import imported_files
from ...common.user_source import is_users, parents_of, syntax_of
from ..draws import Draws

_BLIND_TO_ORDER = {"all", "any", "bool", "len", "max", "min", "sorted", "sum"}
_SET_TESTS = {"add", "discard", "isdisjoint", "issubset", "issuperset", "remove", "update"}


def may_follow_set_order(kind: type) -> bool:
    """Whether the code of this class, or of the modules that it imports, may loop over a set."""
    files = {
        each.__code__.co_filename
        for each in vars(kind).values()
        if isinstance(each, FunctionType) and is_users(each.__globals__)
    }
    modules = {each for file in files for each in imported_files(Path(file))}
    trees = [syntax_of(file) for file in {*files, *modules}]
    return any(tree is None or _may_loop_over_a_set(tree) for tree in trees)


@lru_cache(maxsize=256)
def _may_loop_over_a_set(tree: ast.Module) -> bool:
    return not all(_is_harmless(node, tree) for node in ast.walk(tree) if _makes_a_set(node))


def _makes_a_set(node: ast.AST) -> bool:
    match node:
        case ast.Set() | ast.SetComp():
            return True
        case ast.Name(id="set" | "frozenset"):
            return not any(_is_annotation(each) for each in (node, *parents_of(node)))
        case ast.Call(func=ast.Attribute(attr="keys" | "items")):
            return isinstance(next(parents_of(node)), ast.BinOp)
    return False


def _is_annotation(node: ast.AST) -> bool:
    outer = next(parents_of(node), None)
    return node in (getattr(outer, "annotation", None), getattr(outer, "returns", None))


def _is_harmless(node: ast.AST, tree: ast.Module, names: frozenset[str] = frozenset()) -> bool:
    """Whether this set is only searched, counted or sorted. It has passed through `names`."""
    match outer := next(parents_of(node)):
        case ast.Compare():
            return True
        case ast.BinOp():
            return _is_harmless(outer, tree, names)
        case ast.Call(func=function) if function is node:
            return _is_harmless(outer, tree, names)
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return name in _BLIND_TO_ORDER
        case ast.Attribute(attr=method):
            return method in _SET_TESTS
        case ast.Assign(targets=[ast.Name(id=name)]):
            is_local = any(isinstance(each, ast.FunctionDef) for each in parents_of(outer))
            uses = [
                each
                for each in ast.walk(tree)
                if isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Load)
            ]
            return is_local and (
                name in names or all(_is_harmless(use, tree, names | {name}) for use in uses)
            )
    return False


def sort_key(value: Any) -> tuple[Any, ...]:
    """An order for any values that is the same in every process, and their own if they have one."""
    match value:
        case str():
            return 1, value
        case Real():
            return 0, value
        case tuple() | list():
            return 2, [sort_key(item) for item in value]
        case Set():
            return 3, sorted(map(sort_key, value))
        case Enum():
            return 4, type(value).__name__, type(value)._member_names_.index(value.name)
        case _ if is_dataclass(value):
            parts = [getattr(value, field.name) for field in fields(value)]
            return 5, type(value).__name__, sort_key(parts)
    return 6, re.sub(r" at 0x\w+", "", str(value))


_key_of_move = lru_cache(maxsize=1 << 16)(sort_key)


def sorted_moves(moves: Iterable[Any]) -> list[Any]:
    try:
        return sorted(moves, key=_key_of_move)
    except TypeError:  # a move that cannot be hashed, which the game's checks will explain
        return list(moves)


def label_of(move: Any, text: Callable[[Any], str] = str) -> str:
    """As `str(move)`, with any sets in it sorted."""
    if type(move) is frozenset and move:
        items = [label_of(item, repr) for item in sorted(move, key=sort_key)]
        return f"frozenset({{{', '.join(items)}}})"
    if type(move) is tuple and len(move) > 1:
        return f"({', '.join(label_of(item, repr) for item in move)})"
    return text(move)


class _SortedDraws:
    """Luck that sorts the items before it draws among them."""

    def __init__(self, luck: Draws) -> None:
        self._luck, self.roll = luck, luck.roll

    def choice(self, items: Iterable[Any], weights: Iterable[float] | None = None) -> Any:
        if weights is None:
            return self._luck.choice(sorted(items, key=sort_key))
        if not isinstance(items, Set):  # which the luck refuses, as it does too few weights
            items, weights = list(items), list(weights)
            if len(items) == len(weights) > 0:
                pairs = sorted(zip(items, weights, strict=True), key=sort_key)
                items, weights = zip(*pairs, strict=True)
        return self._luck.choice(items, weights)

    def shuffled(self, items: Iterable[Any]) -> tuple[Any, ...]:
        return self._luck.shuffled(sorted(items, key=sort_key))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._luck, name)


def with_sorted_draws(
    method: Callable[..., Any], sorts: Callable[[Any], bool]
) -> Callable[..., Any]:
    """A game's method whose last argument is its luck, which sorts if `sorts(game)` says so."""

    @wraps(method)
    def sorting(game: Any, *arguments: Any, **keywords: Any) -> Any:
        if arguments and isinstance(arguments[-1], Draws) and sorts(game):
            return method(game, *arguments[:-1], _SortedDraws(arguments[-1]))
        return method(game, *arguments, **keywords)

    return sorting
