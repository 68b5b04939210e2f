"""Making a command's flags from a request, so that no parameter is declared twice."""

import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from cyclopts import Parameter

from ...common.key_values import read_grid, read_settings
from ...flows.request import Declared, Kind, Request, as_argument, with_signature
from .options import MaybeWhole, Real

Command = Callable[..., Any]


class _Flag(NamedTuple):
    """How the command line takes one kind of parameter."""

    annotation: Any
    read: Callable[[Any], Any] = lambda value: value


_REPEATED = list[str] | None
_FLAGS = {
    Kind.TEXT: _Flag(str | None),
    Kind.WHOLE: _Flag(MaybeWhole),
    Kind.REAL: _Flag(Real),
    Kind.SWITCH: _Flag(bool),
    Kind.PATH: _Flag(Path | None),
    Kind.NAMES: _Flag(_REPEATED),
    Kind.SEEDS: _Flag(str | None),
    Kind.SETTINGS: _Flag(_REPEATED, read_settings),
    Kind.GRID: _Flag(_REPEATED, read_grid),
}


def takes(
    request_type: type[Request], *, leave_out: Collection[str] = (), only_flags: bool = False
) -> Callable[[Command], Command]:
    """Give a command a flag for each parameter of a request, which becomes its first argument.

    The command's other arguments stay flags, and replace any parameters of the same names. With no
    docstring of its own, it has the request's.
    """

    def decorate(command: Command) -> Command:
        _, *own = inspect.signature(command).parameters.values()
        taken = {*leave_out, *(each.name for each in own)}
        declared = [each for each in request_type.parameters() if each.name not in taken]

        def run(*args: Any, **kwargs: Any) -> Any:
            typed = inspect.signature(run).bind(*args, **kwargs).arguments
            values = {
                each.name: _FLAGS[each.about.kind].read(typed.pop(each.name))
                for each in declared
                if each.name in typed
            }
            return command(request_type(**values), **typed)

        return with_signature(
            run,
            [*(_argument(each, only_flags) for each in declared), *own],
            name=command.__name__,
            module=command.__module__,
            doc=command.__doc__ or request_type.__doc__,
        )

    return decorate


def _argument(declared: Declared, only_flags: bool) -> inspect.Parameter:
    about = declared.about
    annotation = str if declared.takes_the_rest else _FLAGS[about.kind].annotation
    shown = Parameter(
        name=about.flag,
        help=about.help + " May be repeated." * (annotation == _REPEATED),
        env_var=about.env_var,
        negative=f"--no-{declared.name}" if declared.default is True else (),
    )
    argument = as_argument(declared, Annotated[annotation, shown])
    if argument.kind is argument.POSITIONAL_OR_KEYWORD:
        return argument.replace(
            kind=argument.KEYWORD_ONLY if only_flags else argument.POSITIONAL_ONLY
        )
    return argument
