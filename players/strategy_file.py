"""A genome from a file: a table of genes, or a strategy in the game's own words."""

from pathlib import Path

import numpy as np

from ..common.errors import InputError
from ..common.table_files import read_table
from ..common.text import as_key
from ..common.user_code import blaming_user_code
from ..evolution.problem import Problem
from ..evolution.problem_calls import call, random_genomes, strategy_table
from .gene_table import GENE_HEADINGS, genome_from_genes, holds_genes


def genome_from_file(path: Path, problem: Problem) -> np.ndarray:
    with blaming_user_code():
        example = strategy_table(problem, random_genomes(problem, 1)[0])
    columns = [] if example is None else [as_key(name) for name in example.columns]
    table = read_table(path, [*GENE_HEADINGS, *columns])
    is_strategy = bool(columns) and set(columns) <= set(map(as_key, table.columns))
    if holds_genes(table) and not is_strategy:
        return genome_from_genes(problem, table, str(path))
    try:
        with blaming_user_code():
            genome = call(problem, "genome_from_strategy", table)
        if genome is not None:
            return problem.genes.check([genome])[0]
    except InputError as error:
        raise InputError(f"In {path}: {error}") from None
    raise InputError(
        f"{path} is not a table of genes, with the columns label and value, and {problem.name} "
        "cannot work its genes out from any other. `ludogen export RUN --genes` writes one."
    )
