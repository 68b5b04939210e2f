"""`ludogen workflow`."""

from pathlib import Path

from .options import Json, Runs
from .output import print_json, print_saved


def workflow(
    source: str,
    /,
    *,
    out: Path | None = None,
    allow: list[str] | None = None,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Write a workflow's nodes and wires as a file to edit, or as Python.

    Parameters
    ----------
    source
        A recipe such as knime, run:NAME, or a workflow's FILE.toml.
    out
        A .toml file, or a .py file with the class Exported (default: print the TOML).
    allow
        A Python file of yours, whose nodes the workflow names. May be repeated.
    """
    from ...flows.evolve.workflow_files import write_workflow

    text = write_workflow(source, out, allow=allow or (), runs=runs)
    if out:
        print_saved(out, json)
    elif json:
        print_json({"toml": text})
    else:
        print(text, end="")
