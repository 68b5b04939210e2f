"""`ludogen runs`: listing, deleting and pruning stored runs."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from ...common.errors import InputError
from .options import Json, Runs
from .output import err, out, print_json, print_table

runs = App(name="runs")
Yes = Annotated[bool, Parameter(help="Do it without asking.")]


@runs.default
def list_runs(*, runs: Runs = None, json: Json = False) -> None:
    """List the stored runs, with their status, size and best result."""
    import polars as pl
    from rich.filesize import decimal

    from ...store import listing
    from ...store.finding import no_runs

    table = listing.list_runs(runs=runs)
    if json:
        print_table(table, as_json=True)
    elif table.is_empty():
        err.print(str(no_runs(runs)))
    else:
        sizes = pl.Series([decimal(size) for size in table["bytes"]])
        print_table(table.drop("bytes").with_columns(size=sizes), most=len(table))


@runs.command
def delete(*name: str, yes: Yes = False, runs: Runs = None, json: Json = False) -> None:
    """Delete runs or whole sweeps for good. Their branches stay whole."""
    from ...store.tidying import delete_runs

    if yes or _confirmed("Delete {} for good?", name, runs):
        _print_freed("deleted", delete_runs(*name, runs=runs), json)


@runs.command
def prune(*name: str, yes: Yes = False, runs: Runs = None, json: Json = False) -> None:
    """Drop the genomes of runs or whole sweeps, but for the parents', champions' and newest."""
    from ...store.tidying import prune_runs

    if yes or _confirmed("Drop all genomes but the parents' from {}, for good?", name, runs):
        _print_freed("pruned", prune_runs(*name, runs=runs), json)


def _confirmed(question: str, names: Sequence[str], runs: Path | None) -> bool:
    from rich.prompt import Confirm
    from rich.text import Text

    from ...store.tidying import runs_named

    question = question.format(", ".join(run.name for run in runs_named(names, runs)))
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"{question} Add --yes to confirm. Nothing was changed.")
    try:
        if Confirm.ask(Text(question), console=err, default=False):
            return True
    except EOFError:
        err.print()
    err.print("Nothing was changed.")
    return False


def _print_freed(done: str, freed: dict[str, int], as_json: bool) -> None:
    from rich.filesize import decimal

    if as_json:
        print_json({done: list(freed), "freed_bytes": sum(freed.values())})
    for name, size in () if as_json else freed.items():
        out.print(f"{done.capitalize()} {name}, which freed {decimal(size)}.")
