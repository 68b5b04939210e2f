"""Any wiring is refused with a node's name, or else runs, resumes and records true sources."""

import os
import random
import re

import numpy as np
import pytest
from support import Coins, assert_same_tables, quick

import ludogen
from ludogen.engine.graphs.wiring import Wiring
from ludogen.flows.evolve.workflow_files import graph_of
from ludogen.store.run import Run
from ludogen.tasks.palette import Palette

SEEDS = int(os.environ.get("LUDOGEN_GRAPHS", 24))
PALETTE = Palette().nodes
VALUES = {
    "top": [3, "30%"],
    "elites": [0, 2],
    "offspring": [1, 3],
    "split_rule": ["rank_a < rank_b", "fitness_a >= fitness_b"],
    "crossover": ["one-point", "two-point"],
    "mutation_rate": [0.1, 0.9],
    "rule": ["island = 0", "parent_a <> parent_b", "origin <> 'clone'", "rank < 9"],
    "by": ["parent_b", "fitness", "mutated_genes"],
    "rows": ["places", "population", "100%", 30],
    "share": [0.2, 1],
    "pick": ["first"],
}


def problem_of(genes):
    class Sum(ludogen.Problem):
        name = "sum"

        def score(self, genomes, seed, trials):
            weights = np.random.default_rng(seed).normal(1, 0.2, genomes.shape[1])
            return genomes @ weights, np.zeros(len(genomes))

    Sum.genes = genes
    return Sum


PROBLEMS = [
    Coins,
    problem_of(ludogen.Reals("abcde", -1, 1)),
    problem_of(ludogen.Integers("abcde", -3, 40)),
    problem_of(ludogen.Ordering("abcdefg")),
]


def random_graph(rng, genes):
    """A stock graph after a few edits. Most fit the table that they meet, and some are blind."""
    graph = graph_of(rng.choice(["knime", "refined"]))
    for number in range(rng.randint(1, 5)):
        shapes, nodes = Wiring(graph, PALETTE).shapes, graph.nodes
        target = rng.choice([each for each in nodes.values() if each.inputs])
        place = rng.randrange(len(target.inputs))
        wire, is_blind = target.inputs[place], rng.random() < 0.12
        kind = wire in shapes and shapes[wire].kind
        declared = rng.choice(
            [
                it
                for it in (each.declaration for each in PALETTE.values())
                if is_blind
                or (it.kind_taken(it.inputs[0]) in (kind, None) and not it.unsuited(genes))
            ]
        )
        settings = {
            k: rng.choice(VALUES[k]) for k in declared.fields if k in VALUES and rng.random() < 0.3
        }
        inputs = [wire, "parents"][: len(declared.inputs)]
        name, wires = f"added_{number}", [f"added_{number}.{each}" for each in declared.outputs]
        if is_blind and rng.random() < 0.5:
            target.inputs[place] = rng.choice([*shapes, ""])
        elif (
            shapes.get(wire) and declared.gives and kind == "parentage" and "Cross" in declared.name
        ):
            nodes["crossover"].type, nodes["crossover"].settings = declared.name, {}
        elif kind != "players" or not declared.gives or is_blind:
            nodes[name] = type(target)(type=declared.name, inputs=inputs, settings=settings)
            if wires:
                nodes[f"{name}_joined"] = type(target)(type="Concatenate", inputs=wires[::-1])
            target.inputs[place] = f"{name}_joined" if wires else name
    return graph.as_data()


def assert_true_sources(run):
    for generation in range(1, run.length()):
        before = dict(run.read("genomes", generation - 1).select("player_id", "genes").rows())
        selected = set(run.read("players", generation - 1).filter("selected")["player_id"])
        children = run.read("players", generation).join(
            run.read("genomes", generation), "player_id"
        )
        for child in children.to_dicts():
            parents = child["parent_a"], child["parent_b"]
            assert parents == (None, None) or selected.issuperset(parents)
            for gene, (value, source) in enumerate(
                zip(child["genes"], child["sources"], strict=True)
            ):
                assert source == 2 or value == before[parents[source]][gene]
            if child["origin"] in ("elite", "clone"):
                assert child["genes"] == before[parents[0]]


def outcome_of(seed):
    rng = random.Random(seed)
    problem = rng.choice(PROBLEMS)
    graph = random_graph(rng, problem.genes)
    settings = {"islands": rng.choice([1, 1, 2]), "contenders": 0}
    whole, parts = f"whole-{seed}", f"parts-{seed}"
    try:
        quick(problem, workflow=graph, run=whole, generations=3, seed=seed, settings=settings)
    except ludogen.LudogenError as error:
        named = re.search(r'he node "([^"]+)"', str(error))
        assert named and named[1] in {node["type"] for node in graph["nodes"].values()}, error
        return "refused"
    quick(problem, workflow=graph, run=parts, generations=2, seed=seed, settings=settings)
    ludogen.evolve(problem, run=parts, more=1, report=False)
    assert_same_tables(whole, parts)
    assert_true_sources(Run(whole))
    return "ran"


@pytest.mark.slow
def test_a_random_graph_is_refused_by_name_or_runs_truly():
    outcomes = [outcome_of(seed) for seed in range(SEEDS)]
    assert min(outcomes.count("ran"), outcomes.count("refused")) >= SEEDS // 5
