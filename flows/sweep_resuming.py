"""Resuming a sweep, of evolutions or of nets, from its name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from pydantic_core import to_jsonable_python

from ..common.errors import InputError
from ..common.settings import with_plain_keys
from ..common.user_code import file_named
from ..store.finding import with_manifests
from ..store.run import Run, store_folder
from ..store.sweeps import SweepRecord, stored_sweep
from .grid import BASE_VARIANT, read_seeds, sweep_name
from .parameters import GridRequest
from .resuming import RunPlan

Asked = TypeVar("Asked", bound=GridRequest)
Planned = TypeVar("Planned", bound=RunPlan)

_FOR_ONE_START = ("name", "time_limit")
_MAY_NAME_FILES = ("recipe", "rules", "workflow")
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
        request, options, withheld = self.request, {}, []
        for key, value in request.given(local=False).items():
            if not _may_be_stored(request, key, value):
                withheld.append(key)
            elif key not in _FOR_ONE_START:
                options[key] = to_jsonable_python(value)
        runs = [plan.name for plan in self.plans]
        job = type(request).__name__
        SweepRecord(job=job, options=options, withheld=withheld, runs=runs).save(
            self.name, request.runs
        )


def _may_be_stored(request: GridRequest, key: str, value: Any) -> bool:
    loads = any(each.name == key and each.about.loads for each in request.parameters())
    return _is_plain_data(value, may_name_a_file=loads)


def _is_plain_data(value: Any, may_name_a_file: bool = False) -> bool:
    """Whether JSON can hold the value, and no part of it names a file."""
    if isinstance(value, Mapping):
        return all(_is_plain_data(each, key in _MAY_NAME_FILES) for key, each in value.items())
    if isinstance(value, list | tuple | range):
        return all(_is_plain_data(each, may_name_a_file) for each in value)
    is_scalar = isinstance(value, str | int | float | None)
    return is_scalar and not (may_name_a_file and file_named(value))


def with_stored_options(request: Asked) -> Asked:
    """The request, completed from the stored sweep that it names."""
    if request.seeds is not None:
        request = replace(request, seeds=read_seeds(request.seeds))
    if request.name is None:
        return request
    name = sweep_name(request.name, None, {})
    if (record := stored_sweep(name, request.runs)) is None:
        is_name_alone = request.given(local=False).keys() <= {*_FOR_ONE_START}
        if is_name_alone and _has_other_variants(name, request):
            raise InputError(f"Sweep {name} has no record of its options. Give them again.")
        return request
    if record.job != type(request).__name__:
        raise InputError(f"{name} is another kind of sweep. Pick another --name.")
    files = [k for k, value in record.options.items() if not _may_be_stored(request, k, value)]
    options: dict[str, Any] = record.options | {
        key: InputError(f"Give the {key} of sweep {name} again: no file is read from a run.")
        for key in (*record.withheld, *files)
    }
    if request.grid or request.plan:  # these describe the variants together, so both are replaced
        options = {key: value for key, value in options.items() if key not in ("grid", "plan")}
    # A setting or a rule that is given leaves the other stored ones as they are.
    merged = {
        key: with_plain_keys(record.options[key]) | with_plain_keys(value)
        for key, value in request.given().items()
        if key in ("settings", "rule") and key in record.options
    }
    return replace(request.filled_from(options), **merged)


def _has_other_variants(name: str, request: GridRequest) -> bool:
    manifests = store_folder(request.runs).glob(f"{name}-*/manifest.json")
    runs = with_manifests(Run(each.parent.name, request.runs) for each in manifests)
    return any(run.manifest.sweep == name and run.manifest.variant != BASE_VARIANT for run in runs)
