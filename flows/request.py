"""Requests: a job's parameters, each declared once.

A command's flags, a Python function's arguments and a deployment's form are all made from these.
This module imports little, because the command line reads every request before it shows any help.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, TypeVar, get_args

from ..common.commands import as_typed

Function = TypeVar("Function", bound=Callable[..., Any])


class Kind(Enum):
    """How a parameter is typed, on the command line or in a form."""

    TEXT = auto()
    WHOLE = auto()
    REAL = auto()
    SWITCH = auto()
    PATH = auto()
    NAMES = auto()
    """Several pieces of text."""
    SEEDS = auto()
    SETTINGS = auto()
    """KEY=VALUE, any number of times."""
    GRID = auto()
    """KEY=A,B,C, any number of times."""


@dataclass(frozen=True)
class Parameter:
    """Marks a request's field as one that users give, as in `Annotated[int, Parameter("…")]`."""

    help: str
    kind: Kind = Kind.TEXT
    positional: bool = False
    flag: str | None = None
    """The flag on the command line, if it is not made from the field's name."""
    env_var: str | None = None
    loads: str | None = None
    """`file` or `player` if the value may name a file, which a deployment has to be allowed."""
    is_local: bool = False
    """True if it is for the machine's owner to choose, so that a deployment's form lacks it."""


class Declared(NamedTuple):
    """One parameter of a request."""

    name: str
    annotation: Any
    default: Any
    about: Parameter

    @property
    def takes_the_rest(self) -> bool:
        """Whether it takes all the remaining positional arguments, as `*players` does."""
        return self.about.positional and self.about.kind is Kind.NAMES


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a user asks of a job. A subclass's docstring is the job's help text."""

    runs: Annotated[
        str | Path | None,
        Parameter(
            "The folder of runs (default: data/runs).",
            Kind.PATH,
            env_var="LUDOGEN_RUNS",
            is_local=True,
        ),
    ] = None

    @classmethod
    def parameters(cls) -> list[Declared]:
        """The parameters that users give, with the class's own before those that it inherits."""
        defaults, found = {each.name: each.default for each in fields(cls)}, {}
        for base in cls.__mro__:
            for name, annotation in inspect.get_annotations(base).items():
                kind, *marks = get_args(annotation) or [annotation]
                if marks and isinstance(marks[0], Parameter):
                    found.setdefault(name, Declared(name, kind, defaults[name], marks[0]))
        return list(found.values())

    def given(self, *, local: bool = True) -> dict[str, Any]:
        """The values of the parameters that were not left out, with or without the local ones."""
        declared = [each for each in self.parameters() if local or not each.about.is_local]
        values = ((each, getattr(self, each.name)) for each in declared)
        return {each.name: value for each, value in values if value != each.default}

    def flags(self) -> list[str]:
        """The words that would give this request, without the store and the workers."""
        words, given = [], self.given()
        for each in self.parameters():
            if each.name not in given or (
                each.about.is_local and each.about.kind is not Kind.NAMES
            ):
                continue
            value, flag = given[each.name], each.about.flag or "--" + each.name.replace("_", "-")
            if each.about.kind is Kind.SWITCH:
                words.append(flag if value else flag.replace("--", "--no-"))
                continue
            if each.about.kind is Kind.GRID:
                value = [
                    f"{key}={_parted(list(map(str, values)))}" for key, values in value.items()
                ]
            elif each.about.kind is Kind.SETTINGS:
                value = [f"{key}={as_typed(setting)}" for key, setting in value.items()]
            elif each.about.kind is Kind.SEEDS:
                value = as_typed(value)
            for item in value if isinstance(value, list) else [value]:
                words += [str(item)] if each.about.positional else [flag, str(item)]
        return words

    def filled_from(self, stored: Mapping[str, Any]) -> Self:
        """This request, with a stored run's values for whatever it leaves out.

        No file is ever read on a run's word. So an error may stand in place of a value, to be
        raised if the user has not named that file again.
        """
        given = self.given()
        left_out = {name: value for name, value in stored.items() if name not in given}
        for value in left_out.values():
            if isinstance(value, Exception):
                raise value
        return replace(self, **left_out)


def _parted(values: list[str]) -> str:
    """The values of one key of a grid, as they are typed."""
    is_plain = not any("," in each or each.isdigit() for each in values)
    return ",".join(values) if is_plain else ";".join(values) + ";" * (len(values) == 1)


def with_signature(
    function: Function,
    parameters: Iterable[inspect.Parameter],
    *,
    name: str,
    module: str,
    doc: str | None,
) -> Function:
    """Make a function that takes any arguments show these parameters to whatever inspects it."""
    in_order = sorted(parameters, key=lambda each: each.kind)
    vars(function)["__signature__"] = inspect.Signature(in_order)
    function.__annotations__ = {each.name: each.annotation for each in in_order}
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = module, doc
    return function


def as_argument(declared: Declared, annotation: Any) -> inspect.Parameter:
    """A request's parameter as a function's."""
    made = inspect.Parameter
    if declared.takes_the_rest:
        return made(declared.name, made.VAR_POSITIONAL, annotation=annotation)
    kind = made.POSITIONAL_OR_KEYWORD if declared.about.positional else made.KEYWORD_ONLY
    return made(declared.name, kind, default=declared.default, annotation=annotation)


def with_help(summary: str | None, helps: Mapping[str, str]) -> str:
    """A docstring in Google's style, which editors and Prefect's UI both read."""
    lines = [f"    {name}: {text}" for name, text in helps.items()]
    return "\n".join([inspect.cleandoc(summary or ""), "", "Args:", *lines])
