"""Nodes: plain functions that `flows/prefect_run.py` makes into tasks while Prefect is watching.

The loop calls the same nodes either way, so Prefect cannot change a result, and a direct run
never imports it.
"""

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import update_wrapper
from types import MethodType
from typing import Any, Generic, ParamSpec, TypeVar, Unpack, cast, overload

import polars as pl

from ..common.errors import InputError, ProblemError, quoted
from ..common.user_code import without_exit
from .declaration import CONTEXT, Declaration, Declared
from .trace import Edge, NodeTables, Trace, current_trace

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MAX_NAME = 60


def tables_in(values: Iterable[object]) -> list[pl.DataFrame]:
    return [value for value in values if isinstance(value, pl.DataFrame)]


def require_columns(table: pl.DataFrame, columns: Iterable[str], maker: str, user: str) -> None:
    if missing := [name for name in columns if name not in table.columns]:
        raise ProblemError(
            f"{maker} returned a table without the column {missing[0]}, which {user} needs. "
            f"It has: {', '.join(table.columns) or 'no columns'}."
        )


class Node(Generic[Arguments, Result]):
    def __init__(
        self, name: str, function: Callable[Arguments, Result], **declared: Unpack[Declared]
    ) -> None:
        update_wrapper(self, function)
        self.declaration = Declaration(name, function, **declared)
        self.name, self.function, self.needs = name, function, self.declaration.needs
        self._signature = self.declaration.signature
        # The stock nodes are tested to return sound tables, so a run does not check theirs again.
        self.is_stock = getattr(function, "__module__", "").startswith("ludogen.tasks.")

    def renamed(self, name: str) -> "Node[Arguments, Result]":
        other = copy.copy(self)
        other.name, other.declaration = name, replace(self.declaration, name=name)
        return other

    def __get__(self, instance: object, owner: type) -> Any:
        """In a class, a function that takes `self` is a method, and any other stays as it is."""
        takes_self = list(self._signature.parameters)[:1] == ["self"]
        return MethodType(self, instance) if takes_self and instance is not None else self

    def __call__(self, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if self.declaration.suits:
            self._refuse_unsuited_genes(args, kwargs)
        trace = current_trace()
        if trace is None:
            return self.function(*args, **kwargs)
        # Outside a user's code, a stock node gets only tables that are stock or have been checked.
        if trace.is_in_users_code() if self.is_stock else self.needs:
            args, kwargs = self._checked_inputs(trace, args, kwargs)
        if trace.running:  # a node that another one calls is a part of that one
            return self.function(*args, **kwargs)
        inputs = tables_in([*args, *kwargs.values()])
        edges = trace.edges_of_all(inputs)
        trace.running = name = trace.add_node(self.name, edges)
        try:
            if trace.as_tasks:
                trace.tasks += 1
                # Prefect finds an edge by the identity of a result, and a derived table has none.
                upstream = [edge.output for edge in edges]
                context, task_of = trace.as_tasks
                result = context.run(task_of(self), args, kwargs, wait_for=upstream)
            else:
                result = self.timed(*args, **kwargs)
        finally:
            trace.running = None
        outputs = tables_in(result if isinstance(result, tuple) else [result])
        for table in outputs:
            trace.credit(table, [Edge(name, len(table), table)])
        if self.is_stock and inputs and all(map(trace.is_sound, inputs)):
            trace.vouch_for(outputs)
        if trace.observer:
            trace.observer(name, self._observed(outputs, args, kwargs))
        return cast(Result, result)

    def _refuse_unsuited_genes(self, args: Any, kwargs: Any) -> None:
        context = self._signature.bind(*args, **kwargs).arguments.get(CONTEXT)
        if context and (reason := self.declaration.unsuited(context.genes)):
            raise ProblemError(f'The node "{self.name}" {reason}')

    def _observed(self, outputs: list[pl.DataFrame], args: Any, kwargs: Any) -> NodeTables:
        """The tables of one call. Inputs that share a parameter are numbered."""
        given, inputs = self._signature.bind(*args, **kwargs).arguments, {}
        for name, value in given.items():
            if isinstance(value, pl.DataFrame):
                inputs[name] = value
            elif isinstance(value, tuple):
                inputs |= {f"{name} {n}": table for n, table in enumerate(tables_in(value), 1)}
        shows = self.declaration.shows
        return NodeTables(inputs, outputs, self.declaration, shows and shows(given[CONTEXT]))

    def timed(self, /, *args: Any, **kwargs: Any) -> Any:
        """Run and time the function. This is inside any task, whose cost is not the node's."""
        if trace := current_trace():
            trace.start_clock()
        result = self._run(*args, **kwargs)
        if trace:
            trace.stop_clock()
        return result

    def _run(self, *args: Any, **kwargs: Any) -> Any:
        """Call the function, and have the tables that it returns checked."""
        with without_exit():
            result, trace = self.function(*args, **kwargs), current_trace()
        if self.is_stock or trace is None or (review := trace.review) is None:
            return result
        inputs = tables_in([*args, *kwargs.values()])

        def reviewed(value: object) -> object:
            is_table = isinstance(value, pl.DataFrame)
            return review(value, trace.maker_of(value), inputs) if is_table else value

        return tuple(map(reviewed, result)) if type(result) is tuple else reviewed(result)

    def _checked_inputs(self, trace: Trace, args: Any, kwargs: Any) -> tuple[Any, Any]:
        """The arguments, with what a step left out of its tables filled in, and `needs` met."""

        def completed(value: Any) -> Any:
            if isinstance(value, pl.DataFrame) and trace.review and trace.is_from_step(value):
                value = trace.review(value, trace.maker_of(value), [])
            if isinstance(value, pl.DataFrame) and (fault := trace.faults.get(id(value))):
                raise fault
            return value

        args, kwargs = [*map(completed, args)], {k: completed(v) for k, v in kwargs.items()}
        signature = self._signature
        given, user = signature.bind(*args, **kwargs).arguments, f'the node "{self.name}"'
        for parameter, columns in self.needs.items():
            is_several = signature.parameters[parameter].kind.name == "VAR_POSITIONAL"
            for table in given.get(parameter, ()) if is_several else [given[parameter]]:
                if not isinstance(table, pl.DataFrame):
                    raise ProblemError(
                        f'The node "{self.name}" needs a Polars table as `{parameter}`, '
                        f"not a {type(table).__name__}."
                    )
                require_columns(table, columns, trace.maker_of(table), user)
        return args, kwargs


@overload
def node(
    name: str = ..., /, **declared: Unpack[Declared]
) -> Callable[[Callable[Arguments, Result]], Node[Arguments, Result]]: ...
@overload
def node(function: Callable[Arguments, Result], /) -> Node[Arguments, Result]: ...
def node(name: Any = None, /, **declared: Unpack[Declared]) -> Any:
    """Make a function on Polars tables a node: a Prefect task, and a box on the canvas.

    `@node("Creep Mutation")` names it, and a bare `@node` uses the function's own name. Outside a
    run it is the plain function. docs/own-workflow.md lists what it may declare, such as `needs`.
    """
    if name is None:
        return lambda function: Node(function.__name__, function, **declared)
    if callable(name):
        return Node(name.__name__, name)
    if not (isinstance(name, str) and 1 <= len(name.strip()) <= MAX_NAME and name.isprintable()):
        raise InputError(f"A node's name is 1 to {MAX_NAME} characters, not {quoted(name)}.")
    return lambda function: Node(name.strip(), function, **declared)
