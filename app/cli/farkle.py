"""`ludogen farkle`."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from cyclopts import App, Parameter

from ...common.errors import InputError
from ...common.key_values import read_settings
from ...flows.train.request import TrainRequest
from .flags import takes
from .options import (
    Direct,
    Json,
    MaybeWhole,
    PlayerName,
    Runs,
    Whole,
)
from .output import out, print_json, print_saved, print_table

if TYPE_CHECKING:
    from ...games.farkle import Farkle, Rules, TurnSolution

farkle = App(name="farkle", help="Score, solve, grade and learn Farkle under any house rules.")


@Parameter(name="*")
@dataclass(frozen=True)
class House:
    """The flags that choose the rules.

    Parameters
    ----------
    rules
        standard (the default), basic, playmonster, facebook, zilch, kingdom-come, or a TOML file.
    rule
        Change one rule, as KEY=VALUE, such as dice=5 or "loaded=2 odd". May be repeated.
    """

    rules: str | None = None
    rule: list[str] | None = None

    def game(self, players: Sequence[str] = (), runs: Path | None = None) -> "Farkle":
        """The game under these rules. With no --rules, a stored player brings its own."""
        from ...players.loading import game_for

        return cast(
            "Farkle", game_for("farkle", self.rules, players, runs, read_settings(self.rule))
        )


STANDARD = House()
Dice = Annotated[
    str, Parameter(help="The roll, such as 1 1 5 2 3 4 or 115234. Name a loaded die as in 5:odd.")
]
Score = Annotated[Whole, Parameter(help="Your banked points.")]
Opponent = Annotated[Whole, Parameter(help="The opponent's points.")]
Seat = Annotated[Whole, Parameter(help="Whose loaded dice you roll, if seats differ (default: 0).")]
SHOWN_MISTAKES = 10
_SEARCHED = (
    "There are too many choices to try. No change of one die helps, but the best may differ."
)


@farkle.command
def score(*dice: Dice, house: House = STANDARD, json: Json = False) -> None:
    """List what a roll can keep, and the points of its best keep."""
    from ...games.farkle import keeps
    from ...games.farkle.dice import show_dice

    legal = sorted(keeps(" ".join(dice), house.game().rules).items(), key=lambda keep: -keep[1])
    points = legal[0][1] if legal else 0
    if json:
        listed = [{"keep": show_dice(keep), "points": points} for keep, points in legal]
        print_json({"points": points, "keeps": listed})
        return
    out.print(f"{points:,} points" if legal else "Farkle: 0 points", style="bold")
    for keep, points in legal:
        out.print(f"  keep {show_dice(keep):<6} {points:>6,}")


@farkle.command
def solve(
    *,
    house: House = STANDARD,
    game: Annotated[bool, Parameter(help="Also solve the whole two-player game.")] = False,
    score: Score = 0,
    opponent: Opponent = 0,
    seat: Seat = 0,
    json: Json = False,
) -> None:
    """The best mean turn that any strategy can reach, and the chance of winning the game."""
    from ...games.farkle import solve_turn, win_probability
    from ...games.farkle.game_solver import why_not_exact, why_turns_not_exact

    best = solve_turn(rules := house.game().rules, seat)
    bank_from, advice = _banking(rules, best, seat)
    note = why_turns_not_exact(rules)
    document = {"turn_value": best.turn_value, "bank_from": bank_from}
    when = ", once you are on the board" if rules.opening else ""
    lines = [
        f"The best mean turn is {best.turn_value:.6f} points{when}. {note or 'This is exact.'}"
    ]
    lines += [f"  {line}" for line in advice]
    if game or score or opponent:
        began = time.perf_counter()
        chance, note = win_probability(score, opponent, rules, seat=seat), why_not_exact(rules)
        seconds = time.perf_counter() - began
        document |= {"win_probability": chance, "seconds": seconds}
        lines.append(
            f"At {score:,} to {opponent:,}, the player about to start a turn wins {chance:.7%} of "
            + (f"games. {note}" if note else "perfectly played games. This is exact.")
        )
    document |= {"exact": not note, "note": note}
    print_json(document) if json else out.print("\n".join(lines))


def _banking(rules: "Rules", best: "TurnSolution", seat: int) -> tuple[dict[Any, Any], list[str]]:
    """The total from which to bank with the dice that are left, and the same in sentences."""
    from ...games.farkle.loaded_solver import banking_totals
    from ...games.farkle.problems import banking_rule
    from ...games.farkle.typed_rolls import show_hand

    if not rules.loaded:
        return best.bank_from, banking_rule(best.bank_from, best.strategy.move_table)
    totals = {
        show_hand(left): total for left, total in banking_totals(rules, rules.hand_of(seat)).items()
    }
    return totals, [
        f"With {left} left, " + (f"bank from {total:,} points." if total else "always roll.")
        for left, total in totals.items()
    ]


@farkle.command
def advise(
    *dice: Dice,
    turn: Annotated[Whole, Parameter(help="The turn's points before this roll.")] = 0,
    score: Score = 0,
    opponent: Annotated[
        list[str] | None,
        Parameter(
            help="An opponent's points. Repeat it for each, as they follow you in play.",
            allow_leading_hyphen=True,
        ),
    ] = None,
    farkles: Annotated[Whole, Parameter(help="Your farkles in a row, for the penalty.")] = 0,
    seat: Seat = 0,
    house: House = STANDARD,
    json: Json = False,
) -> None:
    """Rank the moves for a roll at a real table, by the chance of winning."""
    from ...games.abilities import Solving
    from ...games.farkle.dice import show_dice
    from ...games.farkle.positions import position, read_scores
    from ...games.review import ranking, show_unit, show_value

    game, others = house.game(), [each for text in opponent or ["0"] for each in read_scores(text)]
    view = position(game.rules, score, others, " ".join(dice), turn, farkles, seat)
    advice = ranking(Solving.of(game).adviser_for(len(view.scores)), view)
    if json:
        moves = [
            game.encode(each.move) | {"keep": show_dice(each.move.keep), "value": each.value}
            for each in advice
        ]
        print_json(
            {"moves": moves, "unit": advice.unit, "exact": advice.exact, "note": advice.note}
        )
        return
    heading = f"Best first, by {show_unit(advice.unit)}. {advice.note or 'These are exact.'}"
    out.print(heading if advice else "Farkle: nothing scores.")
    for each in advice:
        out.print(f"{show_value(each.value, advice.unit):>9}  {game.describe(view, each.move)}")


@farkle.command
def best_dice(file: str | None = None, /, *, house: House = STANDARD, json: Json = False) -> None:
    """Pick the dice to bring, from those that you own, for the best mean turn.

    Parameters
    ----------
    file
        Rules whose `loaded` entries are all the dice that you own. Fair dice are always to be had.
    """
    from ...games.farkle import best_dice

    if file and house.rules:
        raise InputError("Give the rules either as FILE or with --rules, not both.")
    best = best_dice(file or house.rules or "standard", read_settings(house.rule))
    if json:
        print_json(asdict(best))
        return
    out.print(
        "Best first, by mean points a turn. "
        + ("Every choice was tried, so this is exact." if best.exact else _SEARCHED)
    )
    for dice, value in [(best.dice, best.turn_value), *best.runners_up]:
        out.print(f"{value:>10,.2f}  " + ", ".join(f"{n} {name}" for name, n in dice.items()))


@farkle.command
def dice(*, json: Json = False) -> None:
    """List the dice of Kingdom Come: Deliverance, which the rule `loaded` knows by name."""
    import polars as pl

    from ...games.farkle.loaded_dice import named_dice

    rows = [
        kind._asdict() | {"weights": list(map(int, kind.weights))} for kind in named_dice().values()
    ]
    print_table(pl.DataFrame(rows), json)


@farkle.command
def grade(
    player: PlayerName, /, *, house: House = STANDARD, runs: Runs = None, json: Json = False
) -> None:
    """A player's exact mean turn at level scores, and its costliest mistakes."""
    from ...common.user_code import blaming_user_code
    from ...games.farkle import as_strategy, mistakes, solve_turn, turn_value
    from ...games.farkle.game_solver import why_turns_not_exact
    from ...players.loading import load_player

    game = house.game([player], runs)
    with blaming_user_code():
        strategy = as_strategy(load_player(game, player, runs=runs), game.rules.model_dump())
    value, optimum = turn_value(strategy), solve_turn(game.rules.model_dump()).turn_value
    costliest, note = mistakes(strategy).head(SHOWN_MISTAKES), why_turns_not_exact(game.rules)
    if json:
        figures = {"turn_value": value, "optimum": optimum, "note": note}
        print_json(figures | {"mistakes": costliest.to_dicts()})
        return
    out.print(
        f"{value:.3f} points a turn, {value / optimum:.2%} of the optimum, {optimum:.3f}.",
        style="bold",
    )
    if note:
        out.print(note)
    if len(costliest):
        out.print("Its costliest mistakes, in points a turn:\n")
        print_table(costliest)
        out.print(
            "\nA row counts all the `rolls` that offer the same keeps; `dice` is the costliest."
        )


@farkle.command
def card(
    *,
    house: House = STANDARD,
    out: Annotated[Path | None, Parameter(help="Save it as an .html page to print.")] = None,
    json: Json = False,
) -> None:
    """One page of strategy for your house rules, and what it gives up against perfect play."""
    from ...common.files import replace
    from ...games.farkle.card import best_card
    from ...store.export import output_path
    from .output import out as stdout

    path = out and output_path(out, (".html",))
    made = best_card(house.game().rules)
    title = f"Farkle, {Path(house.rules or 'standard').stem} rules" + "".join(
        f", {each}" for each in house.rule or ()
    )
    if path:
        from ...report.drawing import render

        replace(
            path, render("card.html", title=title, tables=made.tables, notes=made.notes).encode()
        )
        print_saved(path, json)
    elif json:
        tables = [{"how": how, "rows": table.to_dicts()} for how, table in made.tables.items()]
        print_json(made._asdict() | {"tables": tables})
    else:
        stdout.print(title, style="bold")
        for how, table in made.tables.items():
            stdout.print(f"\n{how}\n", soft_wrap=False)
            print_table(table)
        stdout.print("\n".join(["", *made.notes]), soft_wrap=False)


@farkle.command
@takes(TrainRequest, leave_out=["game", "seats"])
def train(
    request: TrainRequest,
    *,
    reward: Annotated[str | None, Parameter(help="shaped (the default), or win.")] = None,
    against: Annotated[str, Parameter(help="Whom to compare it with (default: naive).")] = "naive",
    games: Annotated[
        MaybeWhole, Parameter(help="Games of comparison (default: 200,000).")
    ] = 200_000,
    direct: Direct = False,
    json: Json = False,
) -> None:
    """Train a deep Q player, then compare it with another on games that it has never seen."""
    from ...common.user_code import blaming_user_code
    from ...flows.match.flow import match
    from ...flows.match.plan import MAX_GAMES
    from ...games.farkle.advice import turn_scores
    from ...players.loading import game_for, load_player
    from ...report.drawing import Layout, save_picture, svg_of
    from ...report.play_charts import lines_chart
    from ...report.report import warning_if_undrawn
    from ...store.export import save_table
    from .match import match_document, print_match
    from .train import print_trained, train_and_plot

    # A bad opponent is refused now, not after the training.
    runs = request.runs
    load_player(game_for("farkle", request.rules, [], runs, request.rule or {}), against, runs=runs)
    if not 1 <= (games := games or 0) <= MAX_GAMES:
        raise InputError(f"games must be from 1 to {MAX_GAMES:,}, not {games:,}.")
    settings = dict(request.settings or {}) | ({"reward": reward} if reward else {})
    trained = train_and_plot(replace(request, game="farkle", settings=settings), direct)
    game, folder = game_for("farkle", None, [trained.player], runs), trained.folder
    players = {name: load_player(game, name, runs=runs) for name in (trained.player, against)}
    with blaming_user_code():
        by_score = turn_scores(players, game.rules.model_dump())
    save_table(by_score, folder / "turn-scores.csv")
    with warning_if_undrawn(picture := folder / "turn-scores.png"):
        chart = lines_chart(by_score, "Turn score by current score", "points a turn", Layout())
        save_picture(svg_of(chart), picture)
    result = match(game, trained.player, against, games=games, plot=folder / "match.png", runs=runs)
    if json:
        print_json(asdict(trained) | {"match": match_document(result)})
        return
    print_trained(trained)
    extras = ("learning.png", "turn-scores.csv", "turn-scores.png", "match.png")
    out.print(f"  with {', '.join(name for name in extras if (folder / name).exists())}\n")
    print_match(result)
