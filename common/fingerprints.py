"""Fingerprints of a user's file and of their own modules that it imports, to notice an edit."""

import ast
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from .text import read_text
from .user_folders import find_module
from .user_source import MAX_FILE_BYTES, is_library


def fingerprint(path: Path) -> str:
    """A hash of the file, and then after a `+` a hash of its modules, if it imports any."""
    text = read_text(path, MAX_FILE_BYTES)
    modules = sorted(_hash(_source(file)) for file in imported_files(path))
    return _hash(text.encode()) + (f"+{_hash(' '.join(modules).encode())}" if modules else "")


def is_unchanged(stored: str, current: str) -> bool:
    """Runs of format 1 hold the hash of the file alone, so that is all they can be held to."""
    return stored in (current, current.partition("+")[0])


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _source(file: Path) -> bytes:
    return file.read_bytes().replace(b"\r\n", b"\n")  # a checkout on Windows is no edit


def imported_files(path: Path) -> set[Path]:
    """The files of the user's own modules that this file imports, directly or not.

    They are found by reading the code, since an import inside a method has not yet run.
    """
    if not (path := path.resolve()).is_file():
        return set()
    found: set[Path] = set()
    waiting: list[tuple[Path, str | bytes]] = [(path, read_text(path, MAX_FILE_BYTES))]
    while waiting:
        file, source = waiting.pop()
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError):
            continue  # running it will say what is wrong
        for level, name in imports_in(tree):
            folders = list(file.parents[level - 1 : level]) if level else _homes(name, path.parent)
            for each in set(_files_along(name, folders)) - found - {path}:
                found.add(each)
                waiting.append((each, _source(each)))
    return found


def imports_in(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each dotted name that may be a module, with the number of dots before it."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from ((0, alias.name) for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                yield from ((level, f"{module or ''}.{alias.name}".lstrip(".")) for alias in names)
            case ast.Call(
                func=ast.Name(id="import_module") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(name))],
            ):
                yield 0, name


def _homes(name: str, folder: Path) -> list[Path]:
    """Where an import may find a module of the user's: their folder, then where Python looks."""
    top = name.partition(".")[0]
    if not top.isidentifier() or is_library(top):
        return []
    with suppress(ValueError):
        if spec := find_spec(top):
            places = spec.submodule_search_locations or [spec.origin or ""]
            return [folder, *(Path(place).parent for place in places)]
    return [folder]


def _files_along(name: str, folders: list[Path]) -> Iterator[Path]:
    """The files that importing `a.b.c` runs: those of `a`, `a.b` and `a.b.c`."""
    for part in name.split("."):
        if (found := find_module(part, folders)) is None:
            return
        if (file := found if found.is_file() else found / "__init__.py").is_file():
            yield file.resolve()
        folders = [found] if found.is_dir() else []
