"""Resuming a sweep, of evolutions or of nets, from its name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from ..common.errors import InputError
from ..common.user_code import file_named
from ..store.run import Run, store_folder, with_manifests
from ..store.sweeps import SweepRecord, stored_sweep
from .grid import BASE_VARIANT, read_seeds, sweep_name
from .parameters import GridRequest
from .resuming import RunPlan

Asked = TypeVar("Asked", bound=GridRequest)
Planned = TypeVar("Planned", bound=RunPlan)

_FOR_ONE_START = ("name", "time_limit")
_MAY_NAME_FILES = ("recipe", "rules")
"""The keys of a grid, or of the settings, whose values may name files."""


@dataclass(frozen=True)
class SweepPlan(Generic[Asked, Planned]):
    name: str
    request: Asked
    plans: Sequence[Planned]
    """The plan of the run for each variant and seed."""

    @property
    def stored_in(self) -> list[Run]:
        return [plan.run for plan in self.plans]

    def store_options(self) -> None:
        request, given = self.request, self.request.given(local=False)
        options = {
            each.name: None if each.about.loads and file_named(value) else _as_data(value)
            for each in request.parameters()
            if (value := given.get(each.name)) is not None
            if each.name not in _FOR_ONE_START
        }
        runs = [plan.name for plan in self.plans]
        record = SweepRecord(job=type(request).__name__, options=options, runs=runs)
        record.save(self.name, request.runs)


def _as_data(value: Any) -> Any:
    """The value as JSON data. None if any part of it is an object, or names a file."""
    if isinstance(value, Mapping):
        data = {key: _as_data(each) for key, each in value.items()}
        named = [data[key] for key in _MAY_NAME_FILES if key in data]
        names = [name for each in named for name in (each if isinstance(each, list) else [each])]
        return None if None in data.values() or any(map(file_named, names)) else data
    if isinstance(value, list | tuple | range):
        items = list(map(_as_data, value))
        return None if None in items else items
    return value if isinstance(value, str | int | float) else None


def with_stored_options(request: Asked) -> Asked:
    """The request, completed from the stored sweep that it names."""
    if request.seeds is not None:
        request = replace(request, seeds=read_seeds(request.seeds))
    if request.name is None:
        return request
    name = sweep_name(request.name, None, {})
    has_variants = bool(request.grid or request.plan)
    if (record := stored_sweep(name, request.runs)) is None:
        is_name_alone = request.given(local=False).keys() <= {*_FOR_ONE_START}
        if is_name_alone and _has_other_variants(name, request):
            raise InputError(f"Sweep {name} has no record of its options. Give them again.")
        return request
    if record.job != type(request).__name__:
        raise InputError(f"{name} is another kind of sweep. Pick another --name.")
    declared, options = {each.name for each in request.parameters()}, {}
    for key, value in record.options.items():
        # A plan and a grid describe the variants together, so they are replaced together.
        if key in declared and not (has_variants and key in ("grid", "plan")):
            again = InputError(f"Give the {key} of sweep {name} again: no file is read from a run.")
            options[key] = again if value is None else value
    return request.completed(options)


def _has_other_variants(name: str, request: GridRequest) -> bool:
    manifests = store_folder(request.runs).glob(f"{name}-*/manifest.json")
    runs = with_manifests(Run(each.parent.name, request.runs) for each in manifests)
    return any(run.manifest.sweep == name and run.manifest.variant != BASE_VARIANT for run in runs)
