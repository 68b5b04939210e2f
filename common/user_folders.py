"""Importing the modules that lie beside a user's file, so that each folder gets its own.

Python keeps one module for each name. Two players in different folders may each have a
`settings.py`. The first folder to import a name has it as usual. Any other has it inside a package
that stands for that folder, and its import statements are pointed there as they are compiled.
"""

import ast
import hashlib
import sys
from collections.abc import Iterable, Sequence
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from . import data_files
from .errors import InputError
from .user_source import is_library

PREFIX = "_ludogen_user_"

_folders: dict[Path, "Folder"] = {}
_owners: dict[str, "Folder"] = {}
"""The folder that has each top-level module name."""


def find_module(name: str, folders: Iterable[Path]) -> Path | None:
    """The module's source file, or the package's folder, in the first folder that has it."""
    for folder in folders:
        package, file = folder / name, folder / f"{name}.py"
        if file.is_file() and not (package / "__init__.py").is_file():
            return file
        if package.is_dir():
            return package
    return None


class Folder:
    """A folder from which a user's file was loaded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.package = PREFIX + hashlib.sha256(bytes(path)).hexdigest()[:12]
        self.sources: dict[Path, bytes] = {}
        """Each file that has run, as it was then."""
        self.modules: set[str] = set()
        self._aliased: dict[str, bool] = {}

    def prepare(self, module: ModuleType, file: Path) -> None:
        """Make a module one of this folder's, before its code runs."""
        self.sources[file] = file.read_bytes()
        self.modules.add(module.__name__)

    def forget_if_edited(self) -> None:
        """Have all its modules run afresh, if any has changed, or a file that one has read."""
        is_edited = any(not f.is_file() or f.read_bytes() != old for f, old in self.sources.items())
        if is_edited or data_files.any_changed(file.resolve() for file in self.sources):
            data_files.forget(file.resolve() for file in self.sources)
            for name in self.modules:
                sys.modules.pop(name, None)
            self.sources, self.modules, self._aliased = {}, set(), {}
            invalidate_caches()

    def compile(self, source: str | bytes, file: str | Path) -> CodeType:
        """The code of one of this folder's files."""
        tree = _OwnImports(self).visit(ast.parse(source, file))
        return compile(tree, file, "exec", dont_inherit=True)

    def full_name(self, name: str) -> str:
        """The name under which this folder's code finds the module that it calls `name`."""
        top = name.partition(".")[0]
        if top not in self._aliased:
            self._aliased[top] = self._is_own(top) and not self._claim(top)
        if not self._aliased[top]:
            return name
        _owners[self.package] = self
        return f"{self.package}.{name}"

    def claim_for_importlib(self, names: Iterable[str]) -> None:
        """`import_module` goes by the plain name, so that has to stand for this folder's module."""
        for name in names:
            if self._is_own(name) and not self._claim(name):
                raise InputError(
                    f"Two folders have a module named {name}, and import_module cannot tell them "
                    f"apart. In {self.path}, use an import statement or rename the module."
                )

    def _is_own(self, name: str) -> bool:
        found = find_module(name, [self.path])
        # A folder with no code in it, such as `data`, hides no module from elsewhere.
        has_code = found is not None and (found.is_file() or any(found.glob("*.py")))
        return has_code and not is_library(name)

    def _claim(self, name: str) -> bool:
        """Whether this folder may use the plain name for its module."""
        if name not in _owners and (imported := sys.modules.get(name)):
            # The program that called Ludogen has it already. If it is the same one, they share it.
            places = getattr(imported, "__path__", None) or [getattr(imported, "__file__", "")]
            return self.path in {Path(place or "").resolve().parent for place in places}
        return _owners.setdefault(name, self) is self


class _OwnImports(ast.NodeTransformer):
    def __init__(self, folder: Folder) -> None:
        self._full_name = folder.full_name

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.ImportFrom:
        if node.module and not node.level:
            node.module = self._full_name(node.module)
        return node

    def visit_Import(self, node: ast.Import) -> ast.Import:
        for alias in [each for each in node.names if self._full_name(each.name) != each.name]:
            top = alias.name.partition(".")[0]
            if alias.asname is None and top != alias.name:  # `import a.b` loads a.b, and binds a
                node.names.append(ast.copy_location(ast.alias(self._full_name(top), top), alias))
            alias.name, alias.asname = self._full_name(alias.name), alias.asname or top
        return node


class _Loader(SourceFileLoader):
    folder: Folder

    def get_code(self, fullname: str) -> CodeType:
        # Never from a .pyc, which misses an edit of the same size in the same second.
        return self.folder.compile(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        self.folder.prepare(module, Path(self.path))
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if (folder := _owners.get(name.partition(".")[0])) is None:
            return None
        folder.modules.add(name)
        if name == folder.package:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(folder.path)]
            return spec
        spec = PathFinder.find_spec(name, path or [str(folder.path)])
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = loader = _Loader(name, spec.origin)
            loader.folder = folder
        return spec


def folder_at(path: Path) -> Folder:
    if not _folders:
        data_files.watch()
        sys.meta_path.insert(0, _Finder())
    if path not in _folders:
        _folders[path] = Folder(path)
        sys.path.append(str(path))  # for `importlib`, and for processes that the user's code starts
    return _folders[path]


def loaded_files() -> set[str]:
    return {str(file) for folder in _folders.values() for file in folder.sources}


def loaded_modules() -> list[ModuleType]:
    """Those that were loaded here, and any from the same folders that the program had before."""
    return [
        module
        for name, module in list(sys.modules.items())
        if name != "__main__" and name.partition(".")[0] != "ludogen" and _folders
        if any(name in folder.modules for folder in _folders.values())
        or Path(str(getattr(module, "__dict__", {}).get("__file__"))).parent in _folders
    ]
