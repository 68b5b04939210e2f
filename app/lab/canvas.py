"""The workflow of one generation, and the tables of its nodes."""

from typing import Any, get_args

import polars as pl

from ...common.errors import InputError, LudogenError, unknown
from ...engine.replay_loop import LAST_BREEDING_NODE
from ...engine.trace import NodeTables
from ...evolution.recipe import Recipe
from ...report.workflow import edges_of, names_of, nodes_sql
from ...store.export import gene_table
from ...store.run import Run
from .documents import Document, table_document
from .lab import Lab
from .node_settings import HELP, SETTINGS_OF

PAGE_ROWS = 500
PREVIEW = 6
"""How many of a row's genes a cell shows."""
_LABELS = ("from_b", "to_mutate")
_SOURCES = {0: "parent_a", 1: "parent_b", 2: "new", 3: "new, by crossover"}
_LEADING = ("player_id", "parent_a", "parent_b", *_LABELS)
_OUTPUT_NAMES = {
    "Rule-based Row Splitter": ("to cross", "to mutate"),
    "Parquet Writer": ("players", "generations"),
}


def _stock_name(node: str) -> str:
    """A node's name, without the number that it has if it runs twice."""
    return node.partition(" #")[0]


def canvas(lab: Lab, run: Run, generation: int) -> Document:
    nodes, notes = run.nodes(generation), []
    if (recorded := nodes["generation"][0]) != generation or nodes["seconds"].has_nulls():
        try:
            nodes = lab.replays.of(run, generation, breeding_only=False).nodes
            notes.append("This generation was stored with no times, so these are from a replay.")
        except LudogenError as error:
            notes.append(f"These are the nodes of generation {recorded:,}, with no times. {error}")
    seconds, names = dict(nodes.select("node", "seconds").iter_rows()), names_of(nodes)
    bred = names.index(LAST_BREEDING_NODE)
    boxes = [
        {
            "name": name,
            "seconds": seconds.get(name),
            "is_own": _stock_name(name) not in SETTINGS_OF,
            "needs_trials": place > bred,
            "settings": SETTINGS_OF.get(_stock_name(name), list(HELP)),
        }
        for place, name in enumerate(names)
    ]
    recipe = Recipe(**run.current_manifest().as_in(generation).recipe)
    return {
        "generation": generation,
        "seconds": run.summary(generation)["seconds"],
        "nodes": boxes,
        "edges": [edge._asdict() for edge in edges_of(nodes)],
        "settings": {name: _setting(name, getattr(recipe, name)) for name in HELP},
        "notes": notes,
        "sql": nodes_sql(run, generation),
    }


def _setting(name: str, value: Any) -> Document:
    kind = Recipe.model_fields[name].annotation
    words = get_args(kind) if all(isinstance(word, str) for word in get_args(kind)) else ()
    text = str(value).lower() if value is None or kind is bool else str(value)
    return {
        "value": text,
        "help": HELP[name],
        "choices": ["true", "false"] if kind is bool else words,
    }


def _ports(node: str, tables: NodeTables) -> dict[str, pl.DataFrame]:
    """A node's tables by their titles, with the outputs first."""
    numbered = [str(number) for number in range(1, len(tables.outputs) + 1)]
    names = _OUTPUT_NAMES.get(_stock_name(node), numbered)
    outputs = {f"Output: {name}": table for name, table in zip(names, tables.outputs, strict=False)}
    if len(tables.outputs) == 1:
        outputs = {"Output": tables.outputs[0]}
    return outputs | {f"Input: {name}": table for name, table in tables.inputs.items()}


def port_table(lab: Lab, run: Run, generation: int, node: str, port: str) -> pl.DataFrame:
    ports = _ports(node, lab.replays.node(run, generation, node)[0])
    if port not in ports:
        raise unknown("table", port, ports)
    return ports[port]


def node_page(
    lab: Lab, run: Run, generation: int, node: str, port: str | None, offset: int
) -> Document:
    """Some rows of one of a node's tables, or else why it has none to show."""
    try:
        tables, replay = lab.replays.node(run, generation, node)
    except LudogenError as error:
        return {"ports": [], "notes": [str(error)]}
    ports, notes = _ports(node, tables), []
    if replay.kept_genomes < run.manifest.as_in(generation).recipe["population"]:
        notes.append(
            f"This generation's genomes were dropped, but for {replay.kept_genomes:,} parents and "
            "champions. The rest are rebuilt here, and have nothing to be checked against."
        )
    page = {
        "about": tables.about,
        "ports": [{"title": title, "rows": len(table)} for title, table in ports.items()],
        "notes": notes,
    }
    if not ports:
        return page
    table = port_table(lab, run, generation, node, port := port or next(iter(ports)))
    per_gene = _per_gene_columns(table, len(run.table("genes")))
    rows = table.slice(offset, PAGE_ROWS).with_columns(map(_preview, per_gene))
    leading = [name for name in _LEADING if name in rows]
    shown = table_document(rows.select(*leading, pl.exclude(leading)))
    return page | {
        "port": port,
        "table": shown,
        "page_rows": PAGE_ROWS,
        "has_genes": bool(per_gene),
    }


def _per_gene_columns(table: pl.DataFrame, genes: int) -> list[str]:
    return [
        name
        for name, kind in table.schema.items()
        if isinstance(kind, pl.Array | pl.List)
        and (kind.inner.is_numeric() or kind.inner == pl.Boolean)
        and (table[name].cast(pl.List(kind.inner)).list.len() == genes).all()
    ]


def _preview(name: str) -> pl.Expr:
    """A column with a value for each gene, in a few words. Labels list the genes that have them."""
    values, lead = pl.col(name).cast(pl.List(pl.Float64)), pl.lit("")
    if name in _LABELS:
        values = values.list.eval(pl.element().ne(0).arg_true() + 1)
        lead = pl.format("{} labelled: ", values.list.len())
    else:
        values = values.list.eval(pl.element().round_sig_figs(4))
    first = values.list.head(PREVIEW).list.eval(pl.element().cast(pl.String).str.strip_suffix(".0"))
    more = pl.when(values.list.len() > PREVIEW).then(pl.lit(" …")).otherwise(pl.lit(""))
    return (lead + first.list.join(" ") + more).str.strip_suffix(": ").alias(name)


def row_genes(run: Run, table: pl.DataFrame, row: int) -> Document:
    """One row of a node's table, with a line for each gene."""
    if row >= len(table):
        raise InputError(f"The table has {len(table):,} rows, counted from 0.")
    genes = run.table("genes").select("gene", "label")
    columns = {name: table[name][row] for name in _per_gene_columns(table, len(genes))}
    if "genes" in columns:
        genes = gene_table(run, columns.pop("genes").to_numpy())
    if "sources" in columns:
        columns["sources"] = columns["sources"].replace_strict(_SOURCES, default=None)
    columns |= {name: columns[name].cast(pl.Boolean) for name in _LABELS if name in columns}
    return table_document(genes.with_columns(**columns))
