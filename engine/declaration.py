"""What a node declares of itself. The palette, its form, the checks and the reference all read it.

Its inputs and its own settings are not declared twice: they are its function's parameters.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict, get_type_hints

import polars as pl
from pydantic.fields import FieldInfo

from ..common.errors import InputError, unknown
from ..common.settings import Settings, settings_class
from ..common.text import as_key
from ..evolution.genes import Genes
from ..evolution.recipe import NODE_SETTINGS, Recipe
from .columns import kind_of

CONTEXT = "context"


class Declared(TypedDict, total=False):
    """The keywords of `@node`."""

    needs: Mapping[str, Sequence[str]]
    gives: Sequence[str]
    adds: Sequence[str]
    outputs: Sequence[str]
    settings: Sequence[str]
    unless: Mapping[str, str]
    suits: Sequence[type[Genes]]
    shows: Callable[[Any], pl.DataFrame]


@dataclass(frozen=True)
class Declaration:
    name: str
    function: Callable[..., Any]
    needs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By parameter, the columns that a table must have."""
    gives: Sequence[str] | None = None
    """The columns of its output, if they do not follow from its input's."""
    adds: Sequence[str] | None = None
    """Or else the columns that it adds to those of its first input."""
    outputs: Sequence[str] = ()
    """The names of its output tables, if it returns several."""
    settings: Sequence[str] = ()
    """The recipe's settings that bear on it."""
    unless: Mapping[str, str] = field(default_factory=dict)
    """For a setting, the column that it uses in that setting's place if its input has it."""
    suits: Sequence[type[Genes]] = ()
    """The gene types that it works on, if not all."""
    shows: Callable[[Any], pl.DataFrame] | None = None
    """Takes the context, and returns a table of the state that the node keeps, for the lab."""

    def __post_init__(self) -> None:
        if strays := sorted(self.needs.keys() - self.signature.parameters.keys()):
            raise InputError(
                f'The node "{self.name}" has no parameter {strays[0]}, which `needs` names.'
            )
        if not all(re.fullmatch(r"[a-z]\w*", each) and each.islower() for each in self.outputs):
            raise InputError(f'Name each output of the node "{self.name}" as one lower-case word.')
        for setting in self.settings:
            if setting not in Recipe.model_fields:
                raise unknown(f'setting for the node "{self.name}":', setting, Recipe.model_fields)

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @property
    def about(self) -> str:
        """Its docstring as one paragraph."""
        return " ".join((inspect.getdoc(self.function) or "").split())

    @cached_property
    def inputs(self) -> list[str]:
        """The parameters that take tables: those with no default, but for the context."""
        return [
            name
            for name, each in self.signature.parameters.items()
            if name != CONTEXT and each.default is each.empty and each.kind != each.VAR_KEYWORD
        ]

    @property
    def takes_any_number(self) -> bool:
        """Whether its last input takes any number of tables."""
        parameters = self.signature.parameters.values()
        return any(each.kind == each.VAR_POSITIONAL for each in parameters)

    def ports(self, tables: int) -> list[str]:
        """The parameter that takes each table, if it is given this many."""
        more = tables - len(self.inputs) if self.takes_any_number else 0
        return self.inputs + self.inputs[-1:] * more

    def label(self, parameter: str) -> str:
        """What people are shown as an input's name."""
        if parameter == "parents" or parameter not in self.needs:
            return parameter
        return self.kind_taken(parameter) or "table"

    def kind_taken(self, parameter: str) -> str | None:
        """Whether this input takes players, parentage or children. None if it takes any."""
        if parameter in ("players", "parents"):
            return "players"
        if parameter in self.needs:
            return kind_of(self.needs[parameter])
        return parameter if parameter in ("parentage", "children") else None

    @cached_property
    def options(self) -> dict[str, FieldInfo]:
        """The settings that no recipe has: its parameters with a default."""
        hints = get_type_hints(self.function, include_extras=True)
        return {
            key: FieldInfo.from_annotated_attribute(
                hints.get(each.name, Any if each.default is None else type(each.default)),
                each.default,
            )
            for key, each in self.option_parameters.items()
        }

    @cached_property
    def option_parameters(self) -> dict[str, inspect.Parameter]:
        """By the setting's name, which is in lower case as all are."""
        return {
            as_key(name): each
            for name, each in self.signature.parameters.items()
            if name != CONTEXT and each.default is not each.empty
        }

    @cached_property
    def fields(self) -> dict[str, FieldInfo]:
        """Every setting for which a workflow file may give this node a value of its own."""
        shared = [name for name in self.settings if name in NODE_SETTINGS]
        return {name: Recipe.model_fields[name] for name in shared} | self.options

    @cached_property
    def _own_settings(self) -> type[Settings]:
        return settings_class(self.fields)

    def checked(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """These settings as values of their own types. Raise InputError if any cannot be used."""
        values = self._own_settings(**settings).model_dump(exclude_unset=True)
        for key, value in values.items():
            if isinstance(value, str) and self.fields[key].annotation is Any:
                raise InputError(
                    f"{key} has no type. Annotate its parameter, as in `{key}: int | None = None`."
                )
        return values

    def unsuited(self, genes: Genes) -> str | None:
        """Why it does not work on these genes, or None if it does."""
        if not self.suits or isinstance(genes, tuple(self.suits)):
            return None
        suited = " or ".join(kind.__name__ for kind in self.suits)
        return f"suits {suited}, and this problem's genes are {type(genes).__name__}."

    def arguments(self, tables: Sequence[Any], context: Any) -> tuple[list[Any], dict[str, Any]]:
        """The positional and the keyword arguments that give it these tables and this context."""
        waiting, positional, keywords = list(tables), [], {}
        is_by_name = False
        for name, each in self.signature.parameters.items():
            is_by_name |= each.kind == each.KEYWORD_ONLY or as_key(name) in self.options
            if each.kind == each.VAR_POSITIONAL:
                positional += waiting
            elif name == CONTEXT or name in self.inputs:
                value = context if name == CONTEXT else waiting.pop(0)
                if is_by_name:
                    keywords[name] = value
                else:
                    positional.append(value)
        return positional, keywords
