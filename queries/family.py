"""A player's near relatives, with each chain of unchanged copies folded into its first player.

This walks the parts one at a time, so it reads only as far as the family goes.
"""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ..store.parts import Part
from ..store.readers import reading
from ..store.run import Run
from ..store.tables import generation_of

LATER_GENERATIONS = 50
"""How far a player's copies are followed, to find its children."""
MAX_CHILDREN = 6

_IS_COPY = (pl.col("parent_a") == pl.col("parent_b")) & (pl.col("mutated_genes") == 0)
_IS_COPY &= pl.col("origin").is_in(["clone", "elite", "migrant"])


@dataclass
class Relative:
    """The first player to have some genome, which stands for its copies too."""

    player_id: int
    generation: int
    origin: str
    fitness: float
    rank: int
    mutated_genes: int
    parents: list[int]
    """The parents as they are stored, so these may be copies."""
    copied_until: int
    """The generation of its latest copy in this family."""
    depth: int = 0
    """The most births between it and the player whose family this is. A child has -1."""


@dataclass
class Family:
    player_id: int
    first: Relative
    """The player, or the one that it is a copy of."""
    relatives: dict[int, Relative] = field(default_factory=dict)
    links: list[tuple[int, int]] = field(default_factory=list)
    """Parent and child, both among the relatives."""
    children: int = 0
    """How many there were, if they were looked for. Only the best are among the relatives."""

    def birth(self) -> str:
        """When and how the player's genome came about."""
        first = self.first
        if not first.parents:
            how = f"began in generation {first.generation:,}, with no parents, as a {first.origin}"
        else:
            parents = " and ".join(map(str, first.parents))
            how = f"was born in generation {first.generation:,} by {first.origin} of {parents}"
            if first.mutated_genes:
                how += f", with {first.mutated_genes} gene{'s' * (first.mutated_genes > 1)} mutated"
        if first.player_id == self.player_id:
            return f"Player {self.player_id} {how}."
        return f"Player {self.player_id} is an unchanged copy of {first.player_id}, which {how}."


class _Pedigree:
    def __init__(self, run: Run) -> None:
        self._run, self._parts = run, run.parts()
        self._read: dict[Part, tuple[pl.DataFrame, dict[int, int]]] = {}

    def _parents_in(self, generation: int) -> tuple[pl.DataFrame, dict[int, int]]:
        """The selected players of this generation's part, and each copy's original among them."""
        part = next(part for part in self._parts if generation <= part.last)
        if part not in self._read:
            parents = part.read("players", pl.col("selected"))
            copies = parents.filter(_IS_COPY).select("player_id", "parent_a")
            self._read[part] = parents, dict(copies.iter_rows())
        return self._read[part]

    def first_of(self, parent: int) -> Relative:
        """The selected player that this one is a copy of, however many times over."""
        first = parent
        while first in (originals := self._parents_in(generation_of(first))[1]):
            while first in originals:
                first = originals[first]
        row = self._parents_in(generation_of(first))[0].filter(player_id=first).row(0, named=True)
        return _relative(row, generation_of(parent))

    def children_of(self, player_id: int) -> tuple[pl.DataFrame, int]:
        """Those of the player and of its later copies, and the generation of the last copy."""
        start, copies, found = generation_of(player_id), [player_id], []
        latest, last = start, min(start + LATER_GENERATIONS, self._parts[-1].last)
        for part in (part for part in self._parts if part.last > start and part.first <= last):
            later = part.read("players", pl.col("generation").is_between(start + 1, last))
            for players in later.partition_by("generation") if copies else ():
                born = players.filter(
                    pl.any_horizontal(pl.col("parent_a", "parent_b").is_in(copies))
                )
                found.append(born.filter(~_IS_COPY))
                if not (copies := born.filter(_IS_COPY)["player_id"].to_list()):
                    break
                latest = players["generation"][0]
        return pl.concat(found, how="diagonal_relaxed") if found else pl.DataFrame(), latest


def _relative(row: dict[str, Any], copied_until: int) -> Relative:
    parents = dict.fromkeys(row[name] for name in ("parent_a", "parent_b") if row[name] is not None)
    kept = ("player_id", "generation", "origin", "fitness", "rank", "mutated_genes")
    return Relative(
        **{key: row[key] for key in kept}, parents=[*parents], copied_until=copied_until
    )


def family_of(run: Run, player_id: int, depth: int, *, with_children: bool = False) -> Family:
    """The player's ancestors, back through `depth` births."""
    with reading(run.folder.parent):
        pedigree, generation = _Pedigree(run), generation_of(player_id)
        player = run.read("players", generation, player_id=player_id)
        if player.select(_IS_COPY).item():
            first = pedigree.first_of(player["parent_a"][0])
            first.copied_until = generation
        else:
            first = _relative(player.row(0, named=True), generation)
        family = Family(player_id, first, {first.player_id: first})
        _add_ancestors(family, pedigree, depth)
        if with_children:
            _add_children(family, pedigree)
    return family


def _add_ancestors(family: Family, pedigree: _Pedigree, depth: int) -> None:
    children = [family.first]
    for _ in range(depth):
        new = []
        for child in children:
            for found in map(pedigree.first_of, child.parents):
                if (parent := family.relatives.setdefault(found.player_id, found)) is found:
                    new.append(parent)
                parent.copied_until = max(parent.copied_until, found.copied_until)
                if (link := (parent.player_id, child.player_id)) not in family.links:
                    family.links.append(link)
        children = new
    # A child's id is above its parents', so each child has its depth before they need it.
    for parent, child in sorted(family.links, key=lambda link: -link[1]):
        deeper = family.relatives[child].depth + 1
        family.relatives[parent].depth = max(family.relatives[parent].depth, deeper)


def _add_children(family: Family, pedigree: _Pedigree) -> None:
    children, family.first.copied_until = pedigree.children_of(family.player_id)
    family.children = len(children)
    if children.is_empty():
        return
    for row in children.sort("rank", "player_id").head(MAX_CHILDREN).iter_rows(named=True):
        family.relatives[row["player_id"]] = child = _relative(row, row["generation"])
        child.depth = -1
        family.links.append((family.first.player_id, child.player_id))
