"""Loading `file.py:Name`, and showing users their own lines when that code fails.

Call `load` only with a path that the user typed on this machine: never one from a manifest,
a recipe or a request.
"""

import ast
import hashlib
import inspect
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from . import fingerprints
from .dependencies import Dependencies
from .errors import InputError, LudogenError, ProblemError, quoted, unknown
from .settings import declared_rules, names_a_file, rules_from
from .text import as_path, read_text
from .user_folders import folder_at, loaded_files
from .user_source import MAX_FILE_BYTES, syntax_of

_REFERENCE = re.compile(r"(?P<path>.+\.py)\s*(?::{1,2}\s*(?P<name>\w+))?", re.IGNORECASE)
SHOWN_FRAMES = 5


class CodeFile(NamedTuple):
    """`file.py:Name`, and its code's fingerprint when it was loaded."""

    reference: str
    fingerprint: str


def is_code(reference: str) -> bool:
    return _REFERENCE.fullmatch(reference.strip()) is not None


def split(reference: str) -> tuple[Path, str]:
    match = _REFERENCE.fullmatch(reference.strip())
    if not match or not match["name"]:
        raise InputError(f"Name the class as well as the file, as in {reference.strip()}:Name.")
    return file_of(reference), match["name"]


def file_of(reference: str) -> Path:
    """The file in `file.py` or `file.py:Name`."""
    return as_path(re.sub(r"\s*:{1,2}\s*\w+$", "", reference.strip()))


def file_named(name: object) -> Path | None:
    """The user's file behind a problem, player, recipe, rules or plan; None for a built-in."""
    if isinstance(name, str) and is_code(name):
        return file_of(name).resolve()
    if isinstance(name, str | Path) and names_a_file(name):
        return as_path(str(name).strip()).resolve()
    return None


def fingerprint(reference: str) -> str:
    """Of the code behind `file.py:Name`. It is loaded first, as it may add to `sys.path`."""
    load(reference)
    return fingerprints.fingerprint(file_of(reference))


def code_files(*named: object) -> list[CodeFile]:
    """The files from which another process can load all of these. None can, if one is an object."""
    names = [str(each) for each in named if isinstance(each, str | Path)]
    if len(names) < len(named):
        return []
    return [CodeFile(name, fingerprint(name)) for name in dict.fromkeys(names) if is_code(name)]


def dependencies(source: object) -> Dependencies | None:
    """Those of the code behind `file.py:Name`. None for anything else, such as a class."""
    if not (isinstance(source, str) and is_code(source)):
        return None
    load(source)
    return Dependencies(file_of(source))


def load(reference: str) -> Any:
    """The object that `file.py:Name` names. The file runs again only after an edit."""
    path, name = split(reference)
    if name not in (defined := vars(_module(path))):
        raise unknown(f"name in {path.name}:", name, defined_in(path))
    return defined[name]


def defined_in(path: Path) -> dict[str, Any]:
    """The classes and functions that the file itself defines, by name."""
    module = _module(path)
    return {
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", "") == module.__name__
    }


def _module(path: Path) -> ModuleType:
    source, path = read_text(path, MAX_FILE_BYTES), path.resolve()
    folder = folder_at(path.parent)
    folder.forget_if_edited()
    key = f"{folder.package}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    if key not in sys.modules:
        folder.claim_for_importlib(_names_for_importlib(path))
        module = sys.modules[key] = ModuleType(key)
        module.__file__ = str(path)
        folder.prepare(module, path)
        try:
            with setting_up():
                exec(folder.compile(source, path), vars(module))
        except BaseException:
            del sys.modules[key]
            raise
    return sys.modules[key]


def _names_for_importlib(path: Path) -> set[str]:
    """The modules that the file may load through `import_module`."""
    trees = filter(None, map(syntax_of, [path, *fingerprints.imported_files(path)]))
    names = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            match node.args:
                case [ast.Constant(value=str(name))]:
                    names.add(name.partition(".")[0])
                case _:
                    names |= {file.stem for file in path.parent.glob("*.py") if file != path}
    return names


def construct(kind: type, error: type[LudogenError] = ProblemError) -> Any:
    """An instance of a user's class, which has to work with no arguments."""
    try:
        inspect.signature(kind).bind()
    except TypeError as mismatch:
        raise error(f"{kind.__name__}() must work with no arguments: {mismatch}.") from None
    with setting_up():
        return kind()


def construct_under(kind: Any, rules: Any) -> Any:
    """An instance of a problem's or a game's class, under the rules if any are given."""
    if inspect.isabstract(kind):
        missing = ", ".join(sorted(kind.__abstractmethods__))
        raise ProblemError(f"{kind.__name__} needs the method {missing}.")
    if rules is None:
        return construct(kind)
    if declared := declared_rules(kind):
        return _construct_with_own_rules(kind, rules_from(declared, rules, ""))
    try:
        inspect.signature(kind).bind(rules=rules)
    except TypeError:
        raise InputError(f"{kind.__name__} takes no rules. Leave out --rules.") from None
    with setting_up():
        return kind(rules=rules)


def _construct_with_own_rules(kind: Any, rules: object) -> Any:
    """They are in place before the class's `__init__` runs."""
    with setting_up():
        instance = kind.__new__(kind)
        instance.rules = rules
        instance.__init__()
        return instance


@contextmanager
def setting_up() -> Iterator[None]:
    """Run a user's file or constructor. What it draws at random is the same in every process."""
    from .stray_chance import global_chance_from  # NumPy is slow to import

    with blaming_user_code(), global_chance_from(0):
        yield


@contextmanager
def without_exit() -> Iterator[None]:
    """Make `sys.exit()` an ordinary error, before it can end a worker or pass for success."""
    try:
        yield
    except SystemExit as error:
        code = "" if error.code is None else quoted(error.code)
        failure = ProblemError(f"sys.exit({code}) was called. Return a value, or raise an error.")
        raise failure.with_traceback(error.__traceback__) from None


@contextmanager
def blaming_user_code() -> Iterator[None]:
    """Turn an exception that passed through a user's file into an error with only its lines."""
    try:
        with without_exit():
            yield
    except Exception as error:
        files = loaded_files()
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
        unreadable = isinstance(error, SyntaxError) and error.filename in files
        if not (frames or unreadable):
            raise
        cause = [str(error)] if isinstance(error, LudogenError) else []
        lines = traceback.format_list(frames[-SHOWN_FRAMES:]) + (
            cause or traceback.format_exception_only(error)
        )
        raise ProblemError("Your code failed:\n" + "".join(lines).rstrip()) from error
