"""The parameters of a launched run, as Prefect's form, its command line and automations send them.

The form has no input for a mapping, and automations send only text, so everything may be text.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError
from slugify import slugify

from ..common.errors import InputError, quoted
from ..common.key_values import pairs_in, read_grid, read_settings
from ..common.numbers import read_real, read_whole
from ..orchestration.launched_run import run_launched, this_flow_run
from ..orchestration.serving import Serving
from .job import named_files
from .request import Kind, Request, as_argument, with_help, with_signature

Asked = TypeVar("Asked", bound=Request)

_BETWEEN_ENTRANTS = re.compile(r",(?!\s*[\w-]+\s*=|\d[\d.]*(?:,|$))")
"""Not the commas in `threshold:points=1,000,dice=2`."""
_REMOTE_WITH_SECRET = re.compile(r"remote:[^,:]*:", re.IGNORECASE)


def _number(read: Callable[[str], float], name: str, value: float | str) -> float:
    try:
        return read(value) if isinstance(value, str) else value
    except InputError as error:
        raise InputError(f"{name} cannot be {quoted(value)}: {error}.") from None


def _mapping(
    read: Callable[[list[str]], dict[str, Any]], name: str, value: str | dict[str, Any]
) -> dict[str, Any]:
    """Settings or a grid, from a mapping, JSON, or text such as `trials=5000 top=10`."""
    if not isinstance(value, str):
        return value
    if not value.lstrip().startswith("{"):
        return read(pairs_in(value))
    try:
        return TypeAdapter(dict[str, Any]).validate_json(value)
    except ValidationError as error:
        raise InputError(f"Cannot read {name}. {error.errors()[0]['msg']}.") from None


def _names(_: str, value: str | Sequence[str]) -> list[str]:
    """Names from a list, or from text in which commas or spaces part them."""
    if isinstance(value, str) and os.path.isfile(value):  # noqa: PTH113
        return [value]
    words = value.replace(", ", " ").split() if isinstance(value, str) else value
    entrants = []
    for word in words:
        # A secret or a file's name may hold a comma.
        whole = _REMOTE_WITH_SECRET.match(word) or os.path.isfile(word.partition(":")[0])  # noqa: PTH113
        entrants += [word] if whole else _BETWEEN_ENTRANTS.split(word)
    return [entrant.strip() for entrant in entrants if entrant.strip()]


def _seeds(_: str, value: str | int | list[int | str]) -> str | int:
    return ",".join(map(str, value)) if isinstance(value, list) else value


class _Input(NamedTuple):
    """How a form takes one kind of parameter."""

    annotation: Any
    read: Callable[[str, Any], Any]
    """Takes the parameter's name and what was sent."""
    hint: str = ""


_SEVERAL = " Part several with spaces, or write JSON."
_INPUTS = {
    Kind.TEXT: _Input(str | int | float | None, lambda _, value: str(value)),
    Kind.WHOLE: _Input(int | str | None, partial(_number, read_whole)),
    Kind.REAL: _Input(float | str | None, partial(_number, read_real)),
    Kind.SWITCH: _Input(bool, lambda _, value: value),
    Kind.PATH: _Input(str | None, lambda _, value: Path(value)),
    Kind.NAMES: _Input(str | list[str] | None, _names, " Part several with commas."),
    Kind.SEEDS: _Input(str | int | list[int | str] | None, _seeds),
    Kind.SETTINGS: _Input(str | dict[str, Any] | None, partial(_mapping, read_settings), _SEVERAL),
    Kind.GRID: _Input(str | dict[str, list[Any]] | None, partial(_mapping, read_grid), _SEVERAL),
}


def launch_form(
    request_type: type[Asked],
) -> Callable[[Callable[[Asked, Serving], str]], Callable[..., Any]]:
    """Give a deployed flow its request's parameters, which Prefect then shows as a form.

    The flow's body gets the request and the owner's options, and returns a summary of its work.
    """
    declared = [each for each in request_type.parameters() if not each.about.is_local]
    arguments, helps = [], {}
    for each in declared:
        taken = _INPUTS[each.about.kind]
        default = None if each.takes_the_rest else each.default
        is_never_a_number = each.about.kind is Kind.TEXT and each.about.loads
        argument = as_argument(each, str | None if is_never_a_number else taken.annotation)
        arguments.append(argument.replace(kind=argument.POSITIONAL_OR_KEYWORD, default=default))
        allowed = " A file has to be allowed." if each.about.loads else ""
        helps[each.name] = each.about.help + taken.hint + allowed

    def decorate(body: Callable[[Asked, Serving], str]) -> Callable[..., Any]:
        def launched(*args: Any, **kwargs: Any) -> Any:
            sent = dict(zip(helps, args, strict=False)) | kwargs

            def work() -> str:
                serving = Serving.of(this_flow_run())
                return body(read_form(request_type, sent, serving), serving)

            return run_launched(work)

        doc = with_help(request_type.__doc__, helps)
        return with_signature(
            launched, arguments, name=body.__name__, module=body.__module__, doc=doc
        )

    return decorate


def read_form(request_type: type[Asked], sent: Mapping[str, Any], serving: Serving) -> Asked:
    """The request that a launch stands for. Blank text counts as left out.

    Raise InputError if it names a file that the machine's owner has not allowed.
    """
    values = {}
    for each in request_type.parameters():
        if each.about.is_local:
            values[each.name] = getattr(serving, each.name, each.default)
        elif (value := sent.get(each.name)) is not None and str(value).strip():
            values[each.name] = _INPUTS[each.about.kind].read(each.name, value)
    request = request_type(**values)
    serving.admit(named_files(request))
    return request


def run_name(name: str) -> str | None:
    """A flow run's name as a run's name. None if it has no letter or digit."""
    if re.fullmatch(r"[A-Za-z0-9_-]+", name):
        return name
    return slugify(name, lowercase=False) or None
