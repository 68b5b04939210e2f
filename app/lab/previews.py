"""The editor's previews: a workflow tried on a first generation that is scored once, and kept."""

import threading
from functools import lru_cache
from secrets import token_hex
from typing import Any, NamedTuple

from ...common.errors import InputError, unknown
from ...common.user_code import fingerprint, is_code
from ...engine.graphs.wiring import Wiring
from ...engine.trace import NodeTables
from ...evolution.problem import Problem
from ...evolution.recipe import Recipe
from ...flows.evolve.preview import Preview, first_generation
from .forms import Setup
from .node_tables import OpenNode
from .own_files import OwnFiles

KEPT = 8


class _Kept(NamedTuple):
    preview: Preview
    problem: Problem


class Previews:
    def __init__(self, files: OwnFiles) -> None:
        self._files, self._one_at_a_time = files, threading.Lock()
        self._kept: dict[str, _Kept] = {}
        self._problem = lru_cache(KEPT)(self._load)
        self._players = lru_cache(KEPT)(first_generation)

    def problem_and_settings(self, setup: Setup) -> tuple[Problem, dict[str, Any]]:
        asked = setup.parameters(self._files)
        reference, rule = asked["problem"], tuple((asked["rule"] or {}).items())
        code = fingerprint(reference) if is_code(reference) else None
        problem = self._problem(reference, asked["rules"], rule, asked["seats"], code)
        return problem, asked["settings"]

    def _load(
        self, reference: str, rules: str | None, rule: Any, seats: int | None, code: str | None
    ) -> Problem:
        """`code` is there so that a file is loaded again after an edit."""
        return self._files.load(reference, rules, dict(rule), seats)

    def make(self, wiring: Wiring, problem: Problem, recipe: Recipe) -> tuple[str, Preview]:
        """A new preview, and the id by which its tables are asked for."""
        with self._one_at_a_time:
            made = Preview(wiring, self._players(problem, recipe), problem, recipe)
            kept = [*self._kept.items(), (key := token_hex(8), _Kept(made, problem))]
            self._kept = dict(kept[-KEPT:])
        return key, made

    def node(self, key: str, name: str) -> OpenNode:
        if (kept := self._kept.get(key)) is None:
            raise InputError("The lab no longer holds this preview. Reload the page.")
        wiring, tables, genes = kept.preview.wiring, kept.preview.tables, kept.problem.genes
        if name not in wiring.nodes:
            raise unknown("node", name, wiring.nodes)
        declaration, wires = wiring.nodes[name].declaration, wiring.wires.get(name, [])
        labels = list(map(declaration.label, declaration.ports(len(wires))))
        if len(set(labels)) < len(labels):
            labels = [f"{label} {number}" for number, label in enumerate(labels, 1)]
        inputs = {
            label: tables[wire]
            for label, wire in zip(labels, wires, strict=False)
            if wire in tables
        }
        outputs = [tables[wire] for wire in wiring.outputs(name) if wire in tables]
        found = NodeTables(inputs, outputs, declaration)
        return OpenNode(found, genes.gene_table(), genes.allele_table(), [])
