"""Commands that read stored runs."""

from pathlib import Path

from ._options import Json, MaybeWhole, Runs
from ._output import err, print_json, print_table


def sql(
    query: str, /, *, run: list[str] | None = None, runs: Runs = None, json: Json = False
) -> None:
    """Ask DuckDB about stored runs."""
    from ...queries._runner import sql

    print_table(sql(query, run=run, runs=runs), json)


def export(
    run: str,
    /,
    *,
    player: MaybeWhole = None,
    out: Path | None = None,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Write a stored player's strategy as a table.

    Parameters
    ----------
    run
        The run's name.
    player
        Any player_id in the run (default: its champion).
    out
        A .csv, .parquet or .json file (default: print it).
    """
    from ...store._export import export

    table = export(run, player, out=out, runs=runs)
    if out is None:
        print_table(table, json)
    elif json:
        print_json({"out": out, "rows": len(table)})
    else:
        err.print(f"Wrote {len(table):,} rows to {out}.")


def runs(*, runs: Runs = None, json: Json = False) -> None:
    """List the stored runs, with their status, size and best result."""
    import polars as pl
    from rich.filesize import decimal

    from ...store._listing import list_runs
    from ...store._run import no_runs

    table = list_runs(runs=runs)
    if json:
        print_table(table, as_json=True)
    elif table.is_empty():
        err.print(str(no_runs(runs)))
    else:
        sizes = pl.Series([decimal(size) for size in table["bytes"]])
        print_table(table.drop("bytes").with_columns(size=sizes), most=len(table))
