"""Grids of settings: what a sweep varies, from a TOML plan or from flags."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from pathlib import Path
from typing import Any

from ..common.errors import InputError, quoted, unknown
from ..common.numbers import check_list
from ..common.settings import locate, read_toml, with_plain_keys
from ..common.text import as_name, plain
from ..data import FOLDER
from ..evolution.streams import check_seed

PLANS = FOLDER / "sweeps"
MAX_RUNS = 1000
MAX_RUN_NAME = 64
MAX_STEM = 24
"""The most characters of a plan's name that go into a sweep's."""
DIGEST_LENGTH = 6
BASE_VARIANT = "base"
"""The only variant of a sweep that varies nothing but its seeds."""
_LENGTH_SETTINGS = ("generations", "rounds")
"""These may grow without making it a different sweep."""


@dataclass(frozen=True)
class Cell:
    """One run of a sweep."""

    variant: str
    settings: Mapping[str, Any]
    seed: int

    def run_name(self, sweep: str) -> str:
        """A name that ignores the other cells, so a grid can grow without renaming its runs."""
        slug = re.sub(r"[^a-z0-9_]+", "-", self.variant.replace(".", "_")).strip("-")
        prefix, suffix = f"{sweep}-", f"-s{self.seed}"
        room = MAX_RUN_NAME - len(prefix) - len(suffix)
        # A slug that is cut short, or has lost unusual characters, could equal another variant's.
        if len(slug) > room or not re.fullmatch(r"[a-z0-9_=., -]+", self.variant):
            ending = f"-{digest(self.variant)}"
            slug = slug[: max(room - len(ending), 0)] + ending
        return prefix + slug + suffix


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:DIGEST_LENGTH]


def sweep_name(name: str | None, plan: str | Path | None, shared: Mapping[str, Any]) -> str:
    """The given name, checked, or else one made from the plan and the shared settings.

    So the same command finds its runs again, and a different command does not.
    """
    if name is None:
        fixed = sorted((k, v) for k, v in shared.items() if k not in _LENGTH_SETTINGS)
        stem = re.sub(r"[^a-z0-9]+", "-", Path(plan or "sweep").stem.lower())[:MAX_STEM]
        name = f"{stem}-{digest(fixed)}" if fixed or not plan else stem
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", name := name.strip()):
        raise InputError(
            f"{quoted(name)} cannot name a sweep. Use 1 to 32 letters, digits, - and _."
        )
    return name


def read_seeds(seeds: str | int | Iterable[int]) -> list[int]:
    """Seeds from `1-5`, `1,2,7`, a number or a list."""
    found: list[Any] = []
    if isinstance(seeds, str):
        try:
            check_list(seeds)
        except InputError as error:
            raise InputError(f"The seeds {quoted(seeds)} cannot be used: {error}.") from None
        text = re.sub(r"\s*(?:-|–|\.\.|to)\s*", "-", plain(seeds).strip("[]"))
        for word in re.split(r"[\s,;]+", text.strip(" ,;")):
            if not (span := re.fullmatch(r"(\d{1,19})(?:-(\d{1,19}))?", word)):
                raise InputError(f"Write seeds like 1-5 or 1,2,7, not {quoted(seeds)}.")
            found += range(int(span[1]), int(span[2] or span[1]) + 1)[: MAX_RUNS + 1]
    else:
        found = list(islice(seeds, MAX_RUNS + 1)) if isinstance(seeds, Iterable) else [seeds]
    if not found:
        raise InputError(f"{quoted(seeds)} holds no seed. Write seeds like 1-5 or 1,2,7.")
    return list(dict.fromkeys(map(check_seed, found)))


def _table(values: Any, name: str) -> dict[str, Any]:
    if not isinstance(values, Mapping):
        raise InputError(f"{name} must be a table of settings, written under [{name}].")
    return _with_dotted_rules(with_plain_keys(values))


def _with_dotted_rules(values: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `rule.target = 5000` as a table named `rule`."""
    if not isinstance(values.get("rule"), Mapping):
        return values
    rules = {f"rule.{key}": value for key, value in with_plain_keys(values["rule"]).items()}
    return {key: value for key, value in values.items() if key != "rule"} | rules


def read_plan(plan: str | Path | None) -> dict[str, Any]:
    return {} if plan is None else read_toml(locate("sweep plan", plan, PLANS))


def expand(
    plan: Mapping[str, Any],
    settings: Mapping[str, Any],
    grid: Mapping[str, Sequence[Any]],
    seeds: str | int | Iterable[int] | None,
    labels: Mapping[str, Callable[[Any], str]] = {},
) -> list[Cell]:
    """Every variant × every point of the grid × every seed. The arguments override the plan.

    `labels` has a function for each key whose values are not named by their text.
    """
    shared = _with_dotted_rules(dict(plan))
    all_seeds = read_seeds(shared.pop("seeds", 0) if seeds is None else seeds)
    shared.pop("seeds", None)
    axes = _table(shared.pop("grid", {}), "grid") | with_plain_keys(grid)
    variants = {
        as_name(name): _table(values, f"variants.{name}")
        for name, values in _table(shared.pop("variants", {}), "variants").items()
    }
    for key, values in shared.items():
        if isinstance(values, Mapping):
            raise unknown("section of a sweep plan", key, ["grid", "variants"])
    for key, values in axes.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise InputError(f"The grid needs a list of values for {key}, not {quoted(values)}.")
    count = max(len(variants), 1) * prod(map(len, axes.values())) * len(all_seeds)
    if count > MAX_RUNS:
        raise InputError(f"A sweep has at most {MAX_RUNS:,} runs. Use fewer values or seeds.")
    cells: dict[tuple[str, int], Cell] = {}
    # Seed by seed, so that a sweep cut short still compares every variant.
    for seed, (name, changes), point in product(
        all_seeds, (variants or {"": {}}).items(), product(*axes.values())
    ):
        chosen = dict(zip(axes, point, strict=True))
        words = [name, *(f"{k}={plain(labels.get(k, str)(v))}" for k, v in chosen.items())]
        label = ", ".join(filter(None, words)) or BASE_VARIANT
        merged = shared | changes | with_plain_keys(settings) | chosen
        earlier = cells.get((label, seed))
        if earlier and any(earlier.settings.get(key) != merged.get(key) for key in labels):
            raise InputError(f"Two variants are both called {label}. Rename one of the files.")
        cells[label, seed] = Cell(variant=label, settings=merged, seed=seed)
    return list(cells.values())
