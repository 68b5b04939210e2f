"""`ludogen farkle`."""

from typing import Annotated

from cyclopts import App, Parameter

from ._options import Json
from ._output import out, print_json

farkle = App(name="farkle", help="Score, solve and grade Farkle under any house rules.")

Rules = Annotated[
    str,
    Parameter(help="standard, basic, playmonster, facebook, zilch, kingdom-come, or a TOML file."),
]
Dice = Annotated[str, Parameter(help="The roll, such as 1 1 5 2 3 4 or 115234.")]


@farkle.command
def score(*dice: Dice, rules: Rules = "standard", json: Json = False) -> None:
    """List what a roll can keep, and the points of its best keep."""
    from ...games.farkle import keeps
    from ...games.farkle._dice import show_dice

    legal = sorted(keeps(" ".join(dice), rules).items(), key=lambda keep: -keep[1])
    points = legal[0][1] if legal else 0
    if json:
        listed = [{"keep": show_dice(keep), "points": points} for keep, points in legal]
        print_json({"points": points, "keeps": listed})
        return
    out.print(f"{points:,} points" if legal else "Farkle: 0 points", style="bold")
    for keep, points in legal:
        out.print(f"  keep {show_dice(keep):<6} {points:>6,}")


@farkle.command
def solve(*, rules: Rules = "standard", json: Json = False) -> None:
    """The best mean turn that any strategy can reach, and when it banks."""
    from ...games.farkle import solve_turn
    from ...games.farkle._problems import banking_rule

    best = solve_turn(rules)
    if json:
        print_json({"turn_value": best.turn_value, "bank_from": best.bank_from})
        return
    out.print(f"The best mean turn is {best.turn_value:.6f} points.", style="bold")
    out.print(
        "\n".join(f"  {line}" for line in banking_rule(best.bank_from, best.strategy._template))
    )
