"""`ludogen cribbage`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import App, Parameter

from ...common.commands import command
from ...common.key_values import read_settings
from ...common.text import as_name, counted
from ...flows.sweep_nets.request import NetSweepRequest
from .flags import takes
from .options import (
    Direct,
    Json,
    MaybeWhole,
    PlayerName,
    Rule,
    Runs,
)
from .output import err, out, print_json, print_saved, print_table
from .train import train_command

if TYPE_CHECKING:
    import polars as pl

    from ...games.cribbage import Count

cribbage = App(name="cribbage", help="Score hands, rank discards, and teach nets to discard.")
cribbage.command(train_command("cribbage"), name="train")

Cards = Annotated[str, Parameter(help="Cards, such as 5H 10c J♠ or H5. Suits may be left out.")]
CardList = Annotated[list[str] | None, Parameter(consume_multiple=True)]
Score = Annotated[MaybeWhole, Parameter(help="Your score (default: 0).")]
OpponentScore = Annotated[MaybeWhole, Parameter(help="The opponent's score (default: 0).")]
Rules = Annotated[str, Parameter(help="standard, short, or a TOML file.")]


def _print_count(count: "Count", as_json: bool) -> None:
    if as_json:
        print_json({"points": count.points, **asdict(count), "aloud": str(count)})
        return
    out.print(f"{counted(count.points, 'point')}: {count}", style="bold")
    for item in count.items:
        out.print(f"{item.points:>4}  {item.what:<16}{' '.join(item.cards)}")


@cribbage.command
def score(
    *hand: Cards,
    cut: Annotated[
        str | None, Parameter(help="The starter (default: a fifth card of the hand).")
    ] = None,
    crib: Annotated[
        bool, Parameter(help="Count it as a crib, where a flush needs all five.")
    ] = False,
    json: Json = False,
) -> None:
    """Count a hand or a crib."""
    from ...games.cribbage import score

    _print_count(score(hand, cut, crib=crib), json)


@cribbage.command
def peg(*pile: Cards, json: Json = False) -> None:
    """What the last card of a pile scores in the play, without any go."""
    from ...games.cribbage import peg

    _print_count(peg(pile), json)


@cribbage.command
def discard(
    *cards: Cards,
    dealer: Annotated[bool, Parameter(help="The crib is yours.")] = False,
    opponent: Annotated[
        str,
        Parameter(help="How the other discards, for the points: random (the default), or skilled."),
    ] = "random",
    score: Score = None,
    opponent_score: OpponentScore = None,
    rules: Rules = "standard",
    rule: Rule = None,
    json: Json = False,
) -> None:
    """Rank the 15 keeps of six cards: by points, or given scores by the chance of winning."""
    import polars as pl
    import polars.selectors as cs

    from ...games.catalog import load_game
    from ...games.cribbage import discard
    from ...games.cribbage.advice import discard_note

    chosen: Any = load_game("cribbage", rules, read_settings(rule)).rules
    keeps = discard(
        cards,
        dealer=dealer,
        opponent=opponent,
        score=score,
        opponent_score=opponent_score,
        rules=chosen,
    )
    rows, note = list(map(asdict, keeps)), discard_note(keeps, opponent)
    is_by_points = score is None and opponent_score is None
    if json:
        print_json(
            {"keeps": rows, "opponent": as_name(opponent), "exact": is_by_points, "note": note}
        )
        return
    by_points = f"mean points: the hand {'plus your' if dealer else 'less their'} crib"
    by_chance = f"the chance of winning at {score or 0} to {opponent_score or 0}"
    out.print(
        f"Best first, by {by_points if is_by_points else by_chance}.\n{note}\n", soft_wrap=False
    )
    print_table(_as_shown(pl.DataFrame(rows).with_columns(cs.list().list.join(" "))))


def _as_shown(table: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    # Without suits, several choices may read the same.
    table = table.unique(table.columns[0], keep="first", maintain_order=True)
    wins = pl.Series("wins", [f"{chance:.2%}" for chance in table["win_probability"]])
    return table.drop("win_probability").with_columns(wins)


@cribbage.command
def play(
    *,
    hand: CardList,
    pile: CardList = None,
    score: Score = None,
    opponent_score: OpponentScore = None,
    dealer: bool = False,
    cut: str | None = None,
    discards: CardList = None,
    played: CardList = None,
    opponent_played: CardList = None,
    go: bool = False,
    rules: Rules = "standard",
    rule: Rule = None,
    json: Json = False,
) -> None:
    """Rank the cards in a pegging position, by the chance of winning. Suits may be left out.

    Parameters
    ----------
    hand
        The cards that you still hold.
    pile
        The cards since the count was last 0, in the order of play.
    dealer
        The crib is yours. On a deal's first pile, that follows from the pile.
    cut
        The starter.
    discards
        The two cards that you threw.
    played
        Your cards in this deal's earlier piles.
    opponent_played
        The opponent's cards in those piles.
    go
        The opponent has said go on this pile.
    """
    import polars as pl

    from ...games.catalog import load_game
    from ...games.cribbage import play
    from ...games.cribbage.master import ESTIMATES

    chosen: Any = load_game("cribbage", rules, read_settings(rule)).rules
    plays = play(
        hand or (),
        pile,
        score=score or 0,
        opponent_score=opponent_score or 0,
        dealer=dealer or None,
        cut=cut,
        discards=discards,
        played=played,
        opponent_played=opponent_played,
        go=go,
        rules=chosen,
    )
    rows = list(map(asdict, plays))
    if json:
        print_json({"moves": rows, "exact": False, "note": ESTIMATES})
    elif rows:
        out.print(f"Best first, by the chance of winning. {ESTIMATES}\n")
        print_table(_as_shown(pl.DataFrame(rows)))
    else:
        out.print("No card fits, so say go.")


@cribbage.command
def master_tables(*, out: Path, json: Json = False) -> None:
    """Build the tables of the player `master` again, as a .parquet file."""
    from ...games.cribbage.master_tables import build_tables
    from ...store.export import output_path, save_table

    path = output_path(out, (".parquet",))
    print_saved(save_table(build_tables(), path), json)


@cribbage.command
def grade(player: PlayerName, /, *, runs: Runs = None, json: Json = False) -> None:
    """A player's exact mean hand over all deals."""
    from ...common.user_code import blaming_user_code
    from ...games.cribbage import Cribbage, grade
    from ...players.loading import load_player

    with blaming_user_code():
        graded = grade(load_player(Cribbage(), player, runs=runs))
    if json:
        print_json(asdict(graded))
        return
    lost = graded.optimum - graded.mean_hand
    lost_held_out = graded.held_out_optimum - graded.held_out
    out.print(f"A mean hand of {graded.mean_hand:.6f}, which is {lost:.6f} short.", style="bold")
    out.print(f"A random discard makes {graded.random:.6f}, and the best {graded.optimum:.6f}.")
    out.print(f"On the deals that no net trains on, it is {lost_held_out:.6f} short.")


@cribbage.command
@takes(NetSweepRequest)
def sweep(
    request: NetSweepRequest,
    *,
    plot: Annotated[
        Path | None,
        Parameter(help="The learning curves' .png or .svg (default: in the folder of runs)."),
    ] = None,
    direct: Direct = False,
    json: Json = False,
) -> None:
    from ...flows.sweep_nets.flow import JOB
    from ...report.drawing import PICTURES
    from ...report.report import warning_if_undrawn, write_report
    from ...store.export import output_path
    from ...store.run import store_folder
    from .jobs import how_to_resume, run_job

    plan, runs = JOB.plan(request), request.runs
    picture = output_path(plot or store_folder(runs) / f"{plan.name}.png", PICTURES)
    resume = how_to_resume(request, "cribbage", "sweep", "--name", plan.name)
    ranking = run_job(JOB, plan, direct=direct, resume=resume)
    with warning_if_undrawn(picture):
        write_report(ranking["run"].to_list(), picture, chart="learning", runs=runs)
    print_table(ranking if json else ranking.drop("run", "optimum"), json)
    if picture.exists():
        err.print(f"\nLearning curves: {picture}")
    err.print(f"In SQL: {command('sql', 'FROM training', '--run', plan.name, runs=runs)}")
