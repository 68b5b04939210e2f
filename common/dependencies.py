"""All that a file of a user's code depends on: its modules, and the data files that they read."""

import ast
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from . import data_files
from .fingerprints import imported_files, imports_in
from .user_source import game_packages, is_library, syntax_of

BESIDE_CODE = "<code>/"
"""Stands for the code's folder in a stored path, so that the two may move together."""
MAX_NAME_LENGTH = 200

_OPEN_LIBRARIES = {"ludogen", "numba", "numpy", "pydantic", "typing_extensions"}
"""They read files through Python. Others may do so in compiled code, where nothing sees it."""
_OUTSIDE_MODULES = {
    *("ctypes", "datetime", "dbm", "getpass", "glob", "http", "platform", "runpy", "shelve"),
    *("socket", "sqlite3", "subprocess", "time", "urllib"),
}
_OUTSIDE_NAMES = {
    *("__import__", "argv", "environ", "exists", "getenv", "getmtime", "getsize", "glob"),
    *("import_module", "is_file", "isfile", "iterdir", "listdir", "popen", "rglob", "scandir"),
    *("spec_from_file_location", "stdin"),
}
"""With those modules: ways to learn something of the world without opening a file."""


class Dependencies:
    """Make one once the code has run, as it may add to `sys.path`."""

    def __init__(self, file: Path, package_files: Iterable[Path] = ()) -> None:
        """`package_files` are those that were installed with it."""
        self._file, package_files = file.resolve(), [path.resolve() for path in package_files]
        self._fingerprinted = {self._file, *imported_files(self._file)}
        self._modules = self._fingerprinted | {p for p in package_files if p.suffix == ".py"}
        for path in (*package_files, *(self._named_files() if self.unseen_input else ())):
            data_files.note(self._file, path)

    def files(self) -> dict[str, str]:
        """A digest of each file that the code has read so far, by a path that can be stored."""
        return {
            self._stored_path(path): digest
            for path, digest in sorted(data_files.read_by(self._modules).items())
            if Path(path) not in self._fingerprinted
        }

    def changed_files(self, earlier: Mapping[str, str]) -> list[str]:
        """The paths of those in an earlier result of `files` that are different now."""
        paths = {name: name.replace(BESIDE_CODE, f"{self._file.parent}/", 1) for name in earlier}
        for path in paths.values():  # so that they stay on record, even if they are not read again
            data_files.note(self._file, path)
        now = self.files()
        return [paths[name] for name, digest in earlier.items() if now.get(name, digest) != digest]

    def are_all_known(self) -> bool:
        """Whether its fingerprint and `files` are all that the code's results can depend on."""
        ran_unwatched = data_files.watch() & self._modules
        return not (self.unseen_input or ran_unwatched or data_files.any_changed(self._modules))

    @cached_property
    def unseen_input(self) -> str | None:
        """The name of a library or function through which the code may get other input."""
        imports = [name for tree in self._trees for dots, name in imports_in(tree) if not dots]
        modules = {name.partition(".")[0] for name in imports}
        others = modules - sys.stdlib_module_names - _OPEN_LIBRARIES - game_packages
        libraries = {name for name in others if name.isidentifier() and is_library(name)}
        names = {
            getattr(node, "id", "") or getattr(node, "attr", "")
            for tree in self._trees
            for node in ast.walk(tree)
        }
        return min(
            libraries | (modules & _OUTSIDE_MODULES) | (names & _OUTSIDE_NAMES), default=None
        )

    @cached_property
    def _trees(self) -> list[ast.Module]:
        return [tree for file in self._modules if (tree := syntax_of(file))]

    def _named_files(self) -> set[Path]:
        """The files whose names stand in the code, which a compiled library may read unseen."""
        texts = {
            node.value
            for tree in self._trees
            for node in ast.walk(tree)
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
            if len(node.value.encode(errors="replace")) <= MAX_NAME_LENGTH
        }
        folders = {Path(), *(file.parent for file in self._modules)}
        folders |= {path for f in folders for text in texts if (path := f / text).is_dir()}
        names = [text for text in texts if Path(text).suffix not in ("", ".py")]
        return {path for f in folders for name in names if (path := f / name).is_file()}

    def _stored_path(self, path: str) -> str:
        if Path(path).is_relative_to(self._file.parent):
            return BESIDE_CODE + Path(path).relative_to(self._file.parent).as_posix()
        return path

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_trees"}


def known_code(parts: Mapping[str, Dependencies | None]) -> dict[str, Dependencies]:
    """Those parts of a job, such as its game or a player, that come from files."""
    return {part: code for part, code in parts.items() if code}
