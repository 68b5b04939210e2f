"""A run's manifest, which never changes, and its progress, which does."""

import json
import zlib
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, Field, ValidationError, field_validator

from ..common.errors import StoreError
from ..common.files import replace

FORMAT_VERSION = 2
RESTORE = "Restore it from a copy."

Status = Literal[
    "running",
    "finished",
    "reached its target",
    "levelled off",
    "out of time",
    "interrupted",
    "failed",
]


def _libraries() -> dict[str, str]:
    names = ("ludogen", "numpy", "numba", "polars", "pyarrow")
    return {"python": python_version()} | {name: version(name) for name in names}


class Record(BaseModel):
    """A small JSON file in a run's folder. Its key `checksum`, if it has one, covers the others."""

    @classmethod
    def read(cls, path: Path, advice: str = RESTORE, *, verify: bool = True) -> Self:
        """Raise StoreError, ending in `advice`, if the file is missing or damaged."""
        data = read_file(path, advice)
        try:
            record, values = cls.model_validate_json(data), json.loads(data)
        except ValidationError as error:
            first = error.errors()[0]
            raise damaged(
                path, ": ".join([*map(str, first["loc"]), first["msg"]]), advice
            ) from None
        if verify and "checksum" in values and values.pop("checksum") != _checksum(values):
            raise damaged(path, "its checksum is wrong", advice)
        return record

    def encode(self) -> bytes:
        values = json.loads(self.model_dump_json())
        values["checksum"] = _checksum(values)
        return json.dumps(values, indent=1, ensure_ascii=False).encode()

    def write(self, path: Path) -> None:
        replace(path, self.encode())


def _checksum(values: dict[str, Any]) -> int:
    """The CRC-32 of the values alone, so that other spacing or line endings do not count."""
    return zlib.crc32(json.dumps(values, sort_keys=True).encode())


class Versioned(Record):
    """The one key that a manifest has in every format."""

    format_version: int


class Breeding(BaseModel):
    """How some generations that a branch has copied were bred."""

    until: int
    """The first generation that was bred otherwise."""
    recipe: dict[str, Any]
    seed: int
    workflow: str | None
    workflow_version: int
    workflow_code: str | None
    graph: dict[str, Any] | None = None


class Branch(BaseModel):
    """Where a run parts from another, whose earlier generations it holds copies of."""

    run: str
    started: AwareDatetime
    """The other run's, which tells it from a later one of the same name."""
    generation: int
    """The first that this run bred itself."""
    changes: dict[str, Any]
    """The settings that differ from the other run's."""
    rules_changed: bool
    copied: list[Breeding]


class Manifest(Versioned):
    format_version: int = FORMAT_VERSION
    kind: str = "evolution"
    problem: str
    problem_version: int = 1
    problem_code: str | None = None
    """A fingerprint of the user's code, if the problem is theirs. It is never a path to load."""
    game: str | None = None
    """A simple game's name, if the genes are weights for its features."""
    seats: int | None = None
    """How many play that game, if not the usual number."""
    workflow: str | None = None
    """The name of the class or the workflow file, if it is the user's own."""
    workflow_version: int = 1
    workflow_code: str | None = None
    """A fingerprint of the user's code, if the workflow or any of its nodes is theirs."""
    graph: dict[str, Any] | None = None
    """The workflow file's contents, if it was one."""
    gene_type: str | None = None
    """The name of the genes' class."""
    rules_name: str | None = None
    rules: dict[str, Any] | None = None
    recipe_name: str | None = None
    recipe: dict[str, Any] = {}
    fitted: bool = False
    """Whether the recipe's sizes were chosen to fit a budget, and are not those of its file."""
    seed: int
    sweep: str | None = None
    variant: str | None = None
    settlers: list[str] = []
    """Players of other runs that generation 0 began with, as RUN:PLAYER_ID, or as a file's name."""
    branch: Branch | None = None
    unit: str = "points"
    optimum: float | None = None
    baselines: dict[str, float] = {}
    started: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    libraries: dict[str, str] = Field(default_factory=_libraries)

    def as_in(self, generation: int) -> Self:
        """The manifest with the recipe, seed and workflow that bred this generation."""
        for breeding in self.branch.copied if self.branch else ():
            if generation < breeding.until:
                return self.model_copy(update=breeding.model_dump(exclude={"until"}))
        return self

    def graph_nodes(self) -> dict[str, dict[str, Any]]:
        """The nodes of its workflow file, without their places on the canvas."""
        nodes = self.graph["nodes"] if self.graph else {}
        return {
            name: {key: value for key, value in nodes[name].items() if key != "position"}
            for name in sorted(nodes)
        }

    def breeding_before(self, generation: int) -> list[Breeding]:
        """How the generations before this one were bred, oldest first."""
        ends = [each.until for each in self.branch.copied] if self.branch else []
        shared = Breeding.model_fields.keys() - {"until"}
        return [
            Breeding(until=end, **self.as_in(end - 1).model_dump(include=shared))
            for end in [*(end for end in ends if end < generation), generation]
            if end
        ]

    @field_validator("baselines", mode="before")
    @classmethod
    def _without_nulls(cls, baselines: Any) -> Any:
        """Leave out a baseline that was NaN or infinite, which JSON stores as null."""
        if not isinstance(baselines, dict):
            return baselines
        return {name: value for name, value in baselines.items() if value is not None}


class Probe(BaseModel):
    """What a user's problem gave for a few fixed genomes, which shows if it changes."""

    players: int
    trials: int
    scores: list[float | None]
    """None for a score that is not finite."""
    libraries: dict[str, str] = Field(default_factory=_libraries)


class Progress(Record):
    status: Status = "interrupted"
    length: int | None = None
    """How many generations, rounds or legs were stored when this was written."""
    settings: dict[str, Any] = {}
    """The settings that may change, such as the length, as last asked for."""
    problem_code: str | None = None
    workflow_code: str | None = None
    """The fingerprints of the user's files, as last used."""
    data_files: dict[str, dict[str, str]] = {}
    """For each piece of the user's code, by its part in the run: a digest of each file it read."""
    probe: Probe | None = None
    launches: dict[str, int] = {}
    """By the id of each flow run that added generations: the length at which it began."""


def read_file(path: Path, advice: str) -> bytes:
    """A stored file's bytes. Raise StoreError, ending in `advice`, if it cannot be read."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error, advice) from None


def unreadable(path: Path, error: OSError, advice: str = RESTORE) -> StoreError:
    reason = "it is missing" if isinstance(error, FileNotFoundError) else error.strerror
    return damaged(path, reason or "it cannot be read", advice)


def damaged(path: Path, reason: str, advice: str = RESTORE) -> StoreError:
    return StoreError(f"{path} is damaged ({reason}). Nothing was changed. {advice}")
