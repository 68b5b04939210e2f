"""Telling users' code from libraries', and reading its syntax."""

import ast
import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from pathlib import Path
from site import getsitepackages, getusersitepackages
from sysconfig import get_path
from typing import Any

from .errors import InputError
from .text import read_text

MAX_FILE_BYTES = 1024 * 1024

game_packages: set[str] = set()
"""The top-level names of installed games' packages, which count as users' code."""


@cache
def library_folders() -> tuple[str, ...]:
    """Where the standard library and installed packages lie."""
    return get_path("stdlib"), get_path("platstdlib"), *getsitepackages(), getusersitepackages()


def is_library(name: str) -> bool:
    """Whether a top-level name is Ludogen's, the standard library's or an installed package's."""
    if name == "ludogen" or name in sys.stdlib_module_names:
        return True
    found = PathFinder.find_spec(name, library_folders())
    return found is not None and found.loader is not None


def is_users(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the globals of a module that a user wrote."""
    top = str(namespace.get("__name__")).partition(".")[0]
    if top == "ludogen" or top in sys.stdlib_module_names:
        return False
    return top in game_packages or not str(namespace.get("__file__")).startswith(library_folders())


def syntax_of(file: str | Path) -> ast.Module | None:
    """The syntax of a source file or a notebook's cell. None if there is no source to read."""
    with suppress(InputError, SyntaxError, ValueError):
        if Path(file).is_file():
            return _parsed(read_text(Path(file), MAX_FILE_BYTES))
        if lines := linecache.getlines(str(file)):
            return _parsed("".join(lines))
    return None


@lru_cache(maxsize=256)
def _parsed(source: str) -> ast.Module:
    """Each node gets the attribute `parent`. What runs only as a script is left out."""
    module = ast.parse(source)
    module.body = [
        each
        for each in module.body
        if not (isinstance(each, ast.If) and "__name__" in ast.unparse(each.test))
    ]
    for node in ast.walk(module):
        for child in ast.iter_child_nodes(node):
            vars(child)["parent"] = node
    return module


def parents_of(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that hold this one of `syntax_of`, from the nearest outwards."""
    while node := vars(node).get("parent"):  # pyright: ignore[reportAssignmentType]
        yield node
