"""A kingdom's score, region by region."""

from dataclasses import dataclass
from typing import Any

from ...common.settings import rules_from
from .board import Board, Region, bonuses_of, regions_of
from .rules import Rules, RulesLike
from .typed_kingdoms import Squares, read_squares


@dataclass(frozen=True)
class Score:
    """A kingdom's points, with its regions from the best down, and its bonuses by name."""

    score: int
    regions: list[Region]
    bonuses: dict[str, int]

    def items(self) -> list[tuple[str, int]]:
        """Each thing that scores, in words, with its points."""
        regions = [
            (f"{each.terrain}, {len(each.squares)} × {each.crowns}", each.score)
            for each in self.regions
            if each.score
        ]
        return [*regions, *self.bonuses.items()]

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


def score(kingdom: str | Board, rules: RulesLike = "standard") -> Score:
    """Score a `Board`, or the text of a grid or a build order."""
    rules = rules_from(Rules, rules, "kingdomino")
    return score_squares(read_squares(kingdom, rules.size), rules)


def score_squares(squares: Squares, rules: Rules) -> Score:
    regions = sorted(regions_of(squares), key=lambda region: -region.score)
    bonuses = bonuses_of(squares, rules.size, rules.harmony, rules.middle)
    return Score(sum(region.score for region in regions) + sum(bonuses.values()), regions, bonuses)
