"""Commands that read stored runs."""

from pathlib import Path

from .options import Json, MaybeWhole, Runs
from .output import deliver, print_saved


def export(
    run: str,
    /,
    *,
    player: MaybeWhole = None,
    out: Path | None = None,
    genes: bool = False,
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
    genes
        Write its genes, and not its strategy in the game's words.
    """
    from ...store.export import export

    deliver(export(run, player, runs=runs, genes=genes), out, json)


def report(
    *run: str,
    out: Path | None = None,
    chart: str | None = None,
    gene: str | None = None,
    runs: Runs = None,
    json: Json = False,
) -> None:
    """Write one offline page about a run, or one of its charts. Several runs overlay.

    Parameters
    ----------
    run
        Runs or sweeps (default: the newest run).
    out
        An .html page (default: report.html), or a chart as .png or .svg.
    chart
        For a picture: fitness (the default), gap, trials, diversity, variants, drift, founders,
        family, workflow, or learning for a net's training.
    gene
        Draw the drift of the gene with this label.
    """
    from ...report.report import write_report

    print_saved(write_report(run, out, chart=chart, gene=gene, runs=runs), json)
