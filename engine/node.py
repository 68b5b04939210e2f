"""Nodes: plain functions that `flows/prefect_run.py` makes into tasks while Prefect is watching.

The loop calls the same nodes either way, so Prefect cannot change a result, and a direct run
never imports it.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import update_wrapper
from types import MethodType
from typing import Any, Generic, ParamSpec, TypeVar, cast, overload

import polars as pl

from ..common.errors import InputError, ProblemError, quoted
from ..common.user_code import without_exit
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
        self,
        name: str,
        function: Callable[Arguments, Result],
        needs: Mapping[str, Sequence[str]] = {},
    ) -> None:
        update_wrapper(self, function)
        self.name, self.function, self.needs = name, function, needs
        self._signature = inspect.signature(function)
        # The stock nodes are tested to return sound tables, so a run does not check theirs again.
        self._is_stock = getattr(function, "__module__", "").startswith("ludogen.tasks.")
        if strays := sorted(needs.keys() - self._signature.parameters.keys()):
            raise InputError(
                f'The node "{name}" has no parameter {strays[0]}, which `needs` names.'
            )

    def __get__(self, instance: object, owner: type) -> Any:
        """In a class, a function that takes `self` is a method, and any other stays as it is."""
        takes_self = list(self._signature.parameters)[:1] == ["self"]
        return MethodType(self, instance) if takes_self and instance is not None else self

    def __call__(self, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        trace = current_trace()
        if trace is None:
            return self.function(*args, **kwargs)
        if self.needs or self._is_stock:
            args, kwargs = self._checked_inputs(trace, args, kwargs)
        if trace.running:  # a node that another one calls is a part of that one
            return self.function(*args, **kwargs)
        edges = trace.edges_of_all(tables_in([*args, *kwargs.values()]))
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
        if trace.observer:
            inputs = self._tables_by_parameter(args, kwargs)
            trace.observer(name, NodeTables(inputs, outputs, inspect.getdoc(self.function)))
        return cast(Result, result)

    def _tables_by_parameter(self, args: Any, kwargs: Any) -> dict[str, pl.DataFrame]:
        """The input tables by name. Those that share a parameter are numbered."""
        named = {}
        for name, value in self._signature.bind(*args, **kwargs).arguments.items():
            if isinstance(value, pl.DataFrame):
                named[name] = value
            elif isinstance(value, tuple):
                named |= {f"{name} {n}": table for n, table in enumerate(tables_in(value), 1)}
        return named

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
        if self._is_stock or trace is None or (review := trace.review) is None:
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
    name: str = ..., /, *, needs: Mapping[str, Sequence[str]] = ...
) -> Callable[[Callable[Arguments, Result]], Node[Arguments, Result]]: ...
@overload
def node(function: Callable[Arguments, Result], /) -> Node[Arguments, Result]: ...
def node(name: Any = None, /, *, needs: Mapping[str, Sequence[str]] = {}) -> Any:
    """Make a function on Polars tables a node: a Prefect task, and a box in the diagram.

    `@node("Creep Mutation")` names it, and a bare `@node` uses the function's own name. Outside a
    run it is the plain function. `needs` lists, by parameter, the columns that a table must have.
    """
    if name is None:
        return lambda function: Node(function.__name__, function, needs)
    if callable(name):
        return Node(name.__name__, name)
    if not (isinstance(name, str) and 1 <= len(name.strip()) <= MAX_NAME and name.isprintable()):
        raise InputError(f"A node's name is 1 to {MAX_NAME} characters, not {quoted(name)}.")
    return lambda function: Node(name.strip(), function, needs)
