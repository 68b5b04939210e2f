"""Finding chance in users' code that no seed governs, even on a path that is seldom taken.

The code is read, not run: a look at the global generators' state could not tell a draw by the
user's code from one by another thread, such as Prefect's.
"""

import ast
import inspect
import os
import random
import secrets
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from .errors import ProblemError
from .user_source import is_users, parents_of, syntax_of

MAX_ITEMS = 100
"""A list or dict that is no longer is searched for functions."""

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_GLOBAL_DRAWS = {
    id(value)
    for module in (random, np.random)
    for name in module.__all__
    if not isinstance(value := getattr(module, name), type)
    if name not in ("default_rng", "getstate", "get_state")
}
_ENTROPY = {id(each) for each in (os.urandom, uuid.uuid4, random.SystemRandom)} | {
    id(getattr(secrets, name)) for name in secrets.__all__ if name != "compare_digest"
}
_NEED_A_SEED = {id(random.Random), id(np.random.default_rng)} | {
    id(value) for value in vars(np.random).values() if isinstance(value, type)
}
_SPECIAL_METHODS = ("__init__", "__post_init__", "__call__")


def refuse_stray_chance(thing: object, advice: str, *, may_own_generators: bool = True) -> None:
    """Raise ProblemError if a user's game, player, problem or workflow draws on other chance than
    it is given. `advice` says what to draw from instead.
    """
    for file, node in _strays(thing, may_own_generators):
        raise ProblemError(
            f"{type(thing).__name__} uses {ast.unparse(node)} in line {node.lineno} of "
            f"{Path(file).name}. No seed governs that chance, so results could not be repeated. "
            f"{advice}"
        )


@contextmanager
def global_chance_from(seed: int) -> Iterator[None]:
    """Seed the global generators of Python and NumPy for a while."""
    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])


def _strays(thing: object, may_own_generators: bool) -> Iterator[tuple[str, ast.expr]]:
    interface = {
        name
        for kind in type(thing).__mro__
        if kind.__module__.startswith("ludogen.")
        for name in vars(kind)
        if not name.startswith("__")
    }
    in_play, in_set_up = _Reach(thing, interface), _Reach(thing, {"__init__"})
    for function in in_play.functions:
        for node, value in _values_in(function, thing):
            is_own = may_own_generators and ast.unparse(node).startswith("self.")
            is_shared = isinstance(value, _GENERATORS) and not is_own
            if is_shared or id(value) in _GLOBAL_DRAWS or _is_unseeded(node, value):
                yield function.__code__.co_filename, node
    # Set-up may use the global generators, because Ludogen seeds them for it.
    for function in in_set_up.functions:
        for node, value in _values_in(function, thing):
            if _is_unseeded(node, value):
                yield function.__code__.co_filename, node
    functions = [*in_play.functions, *in_set_up.functions]
    for file, namespace in {f.__code__.co_filename: f.__globals__ for f in functions}.items():
        for node in _set_up_of(file, namespace, in_play.names | in_set_up.names):
            if _is_unseeded(node, _value_of(node, namespace)):
                yield file, node


def _is_unseeded(node: ast.expr, value: object) -> bool:
    call = next(parents_of(node))
    has_no_seed = isinstance(call, ast.Call) and call.func is node and not call.args + call.keywords
    return id(value) in _ENTROPY or (has_no_seed and id(value) in _NEED_A_SEED)


class _Reach:
    """The user's functions that some of an object's methods may call, judged by their names."""

    def __init__(self, thing: object, methods: set[str]) -> None:
        self.names, self.functions = set(methods), list[FunctionType]()
        self._owners, self._seen = [thing], {id(thing): thing}
        size = 0
        while size < (size := len(self.names) + len(self._seen)):
            parents = type(thing).__mro__[1:] if "super" in self.names else ()
            for owner in [*self._owners, *parents]:
                for name in sorted(self.names):
                    self._visit(inspect.getattr_static(owner, name, None))

    def _visit(self, value: Any) -> None:
        if id(value) in self._seen:
            return
        self._seen[id(value)] = value
        match value:
            case FunctionType():
                self._visit_function(value)
            case staticmethod() | classmethod() | MethodType():
                self._visit(value.__func__)
            case partial(func=inner) | cached_property(func=inner) | property(fget=inner):
                self._visit(inner)
            case list() | tuple() | dict() if len(value) <= MAX_ITEMS:
                for item in value.values() if isinstance(value, dict) else value:
                    self._visit(item)
            case _ if _is_users_object(value):
                self._owners.append(value)
                for name in _SPECIAL_METHODS:
                    self._visit(inspect.getattr_static(value, name, None))
        # Numba gives each thread a generator of its own, which a compiled function can seed.
        if callable(value) and inspect.getattr_static(value, "py_func", None) is None:
            self._visit(inspect.getattr_static(value, "__wrapped__", None))

    def _visit_function(self, function: FunctionType) -> None:
        if not is_users(function.__globals__):
            return
        self.functions.append(function)
        names = {name for code in _codes_in(function.__code__) for name in code.co_names}
        self.names |= names
        for name in sorted(names):
            self._visit(function.__globals__.get(name, sys.modules.get(name)))
        for value in _closure_of(function).values():
            self._visit(value)


def _is_users_object(value: object) -> bool:
    kind = value if isinstance(value, type) else type(value)
    module = value if isinstance(value, ModuleType) else sys.modules.get(kind.__module__)
    return module is not None and is_users(vars(module))


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


def _closure_of(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if cell != type(cell)()}


def _values_in(function: FunctionType, thing: object) -> Iterator[tuple[ast.expr, Any]]:
    """Each name in the function's body, with the value that it stands for if that is known."""
    codes = list(_codes_in(function.__code__))
    lines = {line for code in codes for _, _, line in code.co_lines()}
    tree = syntax_of(function.__code__.co_filename) or ast.Module([], [])
    nodes = [node for node in ast.walk(tree) if getattr(node, "lineno", 0) in lines]
    local = {name: None for code in codes for name in (*code.co_varnames, *code.co_cellvars)}
    namespace = function.__globals__ | _closure_of(function) | local | _imported_by(nodes)
    if any(function in vars(kind).values() for kind in type(thing).__mro__):
        namespace["self"] = thing
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and not _is_fallback(node):
            yield node, _value_of(node, namespace)


def _imported_by(nodes: list[ast.AST]) -> dict[str, Any]:
    imported = {}
    for node in nodes:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.ImportFrom):
                module = sys.modules.get(node.module or "")
                imported[alias.asname or alias.name] = getattr(module, alias.name, None)
            else:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                imported[alias.asname or name] = sys.modules.get(name)
    return imported


def _is_fallback(node: ast.AST) -> bool:
    """As in `rng or default_rng()`, which is for callers who have no generator to give."""
    inner = node
    for outer in parents_of(node):
        match outer:
            case ast.BoolOp(op=ast.Or(), values=[ast.Name(), *rest]) if inner in rest:
                return _names_a_parameter(outer.values[0])
            case ast.If(test=test) | ast.IfExp(test=test) if inner is not test:
                if _names_a_parameter(test.left if isinstance(test, ast.Compare) else test):
                    return True
        inner = outer
    return False


def _names_a_parameter(node: ast.expr) -> bool:
    """Whether this is a parameter of its function, with None as its default."""
    function = next((each for each in parents_of(node) if isinstance(each, ast.FunctionDef)), None)
    if function is None or function.name == "__init__" or not isinstance(node, ast.Name):
        return False
    given = function.args
    defaults = [
        *zip(reversed(given.args), reversed(given.defaults), strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    return any(
        each.arg == node.id and default and ast.unparse(default) == "None"
        for each, default in defaults
    )


def _set_up_of(file: str, namespace: dict[str, Any], used: set[str]) -> Iterator[ast.expr]:
    """The names in those statements outside any function on which the used names depend."""
    tree = syntax_of(file) or ast.Module([], [])
    statements = [
        each
        for outer in tree.body
        for each in (outer.body if isinstance(outer, ast.ClassDef) else [outer])
        if not isinstance(each, ast.FunctionDef | ast.ClassDef)
    ]
    for statement in reversed(statements):
        nodes = [each for each in ast.walk(statement) if isinstance(each, ast.Name | ast.Attribute)]
        names = {each.id for each in nodes if isinstance(each, ast.Name)}
        names -= {name for name in names if isinstance(namespace.get(name), ModuleType)}
        if names & used:
            used = used | names
            yield from nodes


def _value_of(node: ast.expr, namespace: dict[str, Any]) -> Any:
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            return namespace.get(name)
        case ast.Attribute(value=owner, attr=name, ctx=ast.Load()):
            return inspect.getattr_static(_value_of(owner, namespace), name, None)
    return None
