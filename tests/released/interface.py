"""Describe the public interface of the installed Ludogen: names, commands, flags and routes.

`python tests/released/interface.py FILE.json` records it for a release.
"""

import dataclasses
import inspect
import json
import re
import sys
import tempfile
from contextlib import closing
from functools import cache
from importlib import import_module
from pathlib import Path

import pydantic

from ludogen.app.arena.app import arena_app
from ludogen.app.arena.database import Database
from ludogen.app.cli.main import app as command_line
from ludogen.queries.database import list_views
from ludogen.queries.saved_questions import questions as saved_questions

PACKAGES = [
    "ludogen",
    "ludogen.tasks",
    "ludogen.games.farkle",
    "ludogen.games.cribbage",
    "ludogen.games.kingdomino",
]
PLAIN = (type(None), bool, int, float, str)


def parameters(function):
    """As `name KIND`, with `= default` if it has one."""

    def default(value):
        if value is inspect.Parameter.empty:
            return ""
        return f" = {value!r}" if isinstance(value, PLAIN) else " = ..."

    listed = inspect.signature(function).parameters.values()
    return [f"{each.name} {each.kind.name}{default(each.default)}" for each in listed]


def members(name, kind):
    """A class's constructor, fields, attributes and methods, without those of other libraries."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("ludogen")]
    found = {}
    if issubclass(kind, pydantic.BaseModel):
        found |= {
            f"{name}.{key}={field.default!r}": None for key, field in kind.model_fields.items()
        }
    elif dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"):
        found |= {f"{name}.{key}": None for key in inspect.signature(kind).parameters}
    if not issubclass(kind, Exception | pydantic.BaseModel):
        found[f"{name}()"] = parameters(kind)
    for member in {key for base in own for key in vars(base)}:
        if not member.startswith(("_", "model_")):
            value = getattr(kind, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            found[f"{name}.{member}"] = parameters(value) if is_method else None
    return found


def public():
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            yield f"{package.__name__}.{name}", getattr(package, name)


@cache
def documented_words():
    pages = Path(__file__).parents[2].glob("docs/*.md")
    return {word for page in pages for word in re.findall(r"\w+", page.read_text("utf-8"))}


def is_documented(name):
    return re.match(r"\w+", name.partition("=")[0].rpartition(".")[2])[0] in documented_words()


def names():
    found = {}
    for name, value in public():
        is_function = inspect.isfunction(inspect.unwrap(value))
        found[name] = parameters(value) if is_function else None
        if inspect.isclass(value):
            found |= members(name, value)
    return {name: each for name, each in found.items() if is_documented(name)}


def abstract_methods():
    """What a user's subclass has to define."""
    return {
        name: sorted(value.__abstractmethods__)
        for name, value in public()
        if hasattr(value, "__abstractmethods__")
    }


def commands(app=command_line, words="ludogen"):
    """Each command's flags, and its positional arguments by their place."""
    found = {}
    if app.default_command:
        shared = command_line.default_parameter
        arguments = app.assemble_argument_collection(default_parameter=shared)
        found[words] = sorted(
            f"{name}{' (required)' * bool(argument.required)}"
            for argument in arguments
            for name in (argument.names if argument.index is None else [f"#{argument.index}"])
            if name != "*"
        )
    for word in app:
        if not word.startswith("-"):
            found |= commands(app[word], f"{words} {word}")
    return found


def routes():
    """Each route's parameters, and the keys of what it takes and answers."""
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder, "arena.sqlite"))
        with closing(database):
            app = arena_app(database, Path(folder))
    while not hasattr(app, "openapi"):
        app = app._app
    spec = app.openapi()

    def keys(schema, seen=()):
        for model in set(re.findall(r'schemas/([\w-]+)"', json.dumps(schema))) - set(seen):
            inner = spec["components"]["schemas"][model]
            for key, value in inner.get("properties", {}).items():
                yield key, key in inner.get("required", ())
                yield from ((f"{key}.{deep}", False) for deep, _ in keys(value, (*seen, model)))

    found = {path: [] for route in app.routes if (path := getattr(route, "path", ""))[:4] != "/api"}
    for path, methods in spec["paths"].items():
        for method, route in methods.items():
            taken = [(each["name"], each["required"]) for each in route.get("parameters", [])]
            taken += keys(route.get("requestBody"))
            answers = {code: body for code, body in route["responses"].items() if code[0] == "2"}
            found[f"{method.upper()} {path}"] = sorted(
                {f"takes {key}{' (required)' * required}" for key, required in taken}
                | {f"answers {key}" for key in [*answers, *dict(keys(answers))]}
            )
    return found


def deployments():
    from ludogen.flows.deployments import FLOWS

    return {flow.name: parameters(flow.fn) for flow in FLOWS}


def views():
    listed = list_views()
    return dict(listed.select("view", "columns").iter_rows())


def questions():
    saved = saved_questions()
    return {name: question.options for name, question in saved.items()}


PARTS = [names, abstract_methods, commands, routes, deployments, views, questions]

if __name__ == "__main__":
    lines = {
        part.__name__: ",\n".join(
            f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(part().items())
        )
        for part in PARTS
    }
    body = ",\n".join(f' "{name}": {{\n{text}\n }}' for name, text in lines.items())
    Path(sys.argv[1]).write_text(f"{{\n{body}\n}}\n", "utf-8")
