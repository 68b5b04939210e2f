"""The workflow files that the lab saves, in a folder beside the runs."""

import re
from pathlib import Path

from ..common.errors import InputError, quoted

FOLDER = "lab.workflows"
"""No run can have a dot in its name."""
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def workflow_file(name: str, store: Path) -> Path:
    """Where the workflow of this name is saved. Spaces become hyphens."""
    stem = "-".join(name.strip().removesuffix(".toml").split())
    if not _NAME.fullmatch(stem):
        raise InputError(
            f"{quoted(name)} cannot name a workflow. Use 1 to 64 letters, digits, - and _."
        )
    return store / FOLDER / f"{stem}.toml"


def saved_workflows(store: Path) -> list[str]:
    """Their files' names."""
    files = (store / FOLDER).glob("*.toml")
    return sorted(file.name for file in files if _NAME.fullmatch(file.stem))


def is_saved_workflow(file: Path, store: Path) -> bool:
    return file.parent == store / FOLDER and file.suffix == ".toml"
