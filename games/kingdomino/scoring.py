"""A kingdom's score, region by region."""

from dataclasses import dataclass, field
from typing import Any

from ...common.settings import rules_from
from ...common.text import counted
from .board import HARMONY, MIDDLE, Board, Region, bonuses_of, regions_of
from .rules import Rules, RulesLike
from .typed_kingdoms import Squares, read_squares


@dataclass(frozen=True)
class Score:
    """A kingdom's points, with its regions from the best down, and its bonuses by name."""

    score: int
    regions: list[Region]
    bonuses: dict[str, int]
    missed: dict[str, str] = field(default_factory=dict, compare=False)
    """Why it lacks each other bonus that is in play."""

    def items(self) -> list[tuple[str, int]]:
        """Each thing that scores, in words, with its points."""
        regions = [(_in_words(each), each.score) for each in self.regions if each.score]
        missed = [(f"no {bonus} bonus, as {why}", 0) for bonus, why in self.missed.items()]
        return [*regions, *self.bonuses.items(), *missed]

    def document(self) -> dict[str, Any]:
        regions = [
            {
                "terrain": each.terrain,
                "squares": len(each.squares),
                "crowns": each.crowns,
                "score": each.score,
            }
            for each in self.regions
        ]
        return {"score": self.score, "regions": regions, "bonuses": self.bonuses}


def _in_words(region: Region) -> str:
    squares, crowns = counted(len(region.squares), "square"), counted(region.crowns, "crown")
    return f"{region.terrain}, {squares} × {crowns}"


def score(kingdom: str | Board, rules: RulesLike = "standard") -> Score:
    """Score a `Board`, or the text of a grid or a build order."""
    rules = rules_from(Rules, rules, "kingdomino")
    return score_squares(read_squares(kingdom, rules.size), rules)


def score_squares(squares: Squares, rules: Rules) -> Score:
    regions = sorted(regions_of(squares), key=lambda region: -region.score)
    bonuses = bonuses_of(squares, rules.size, rules.harmony, rules.middle)
    missed, side = {}, rules.size
    if rules.harmony and HARMONY not in bonuses:
        missed[HARMONY] = f"it lacks {counted(side * side - 1 - len(squares), 'square')}"
    if rules.middle and MIDDLE not in bonuses:
        missed[MIDDLE] = f"the castle is not in the centre of {side} rows and {side} columns"
    points = sum(region.score for region in regions) + sum(bonuses.values())
    return Score(points, regions, bonuses, missed)
