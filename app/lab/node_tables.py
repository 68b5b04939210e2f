"""The tables of one node, as the canvas and the editor show them."""

from typing import NamedTuple

import polars as pl

from ...common.errors import InputError, unknown
from ...engine.trace import NodeTables
from ...store.export import labelled_genome
from .documents import Document, table_document

PAGE_ROWS = 500
PREVIEW = 6
"""How many of a row's genes a cell shows."""
_LABELS = ("from_b", "to_mutate")
_SOURCES = {0: "parent_a", 1: "parent_b", 2: "new", 3: "new, by crossover"}
_LEADING = ("player_id", "parent_a", "parent_b", *_LABELS)


class OpenNode(NamedTuple):
    tables: NodeTables
    genes: pl.DataFrame
    alleles: pl.DataFrame
    """The problem's tables of these names."""
    notes: list[str]

    def ports(self) -> dict[str, pl.DataFrame]:
        """Its tables by their titles, with any state first, and then the outputs."""
        inputs, outputs, declaration, state = self.tables
        names = declaration.outputs if declaration else ()
        names = names if len(names) == len(outputs) else range(1, len(outputs) + 1)
        titles = [f"Output: {name}" for name in names] if len(outputs) != 1 else ["Output"]
        return (
            ({} if state is None else {"State": state})
            | dict(zip(titles, outputs, strict=True))
            | {f"Input: {name}": table for name, table in inputs.items()}
        )

    def table(self, port: str) -> pl.DataFrame:
        if port not in (ports := self.ports()):
            raise unknown("table", port, ports)
        return ports[port]

    def page(self, port: str | None, offset: int) -> Document:
        """Some rows of one table, which is by default the first."""
        ports = self.ports()
        page = {
            "ports": [{"title": title, "rows": len(table)} for title, table in ports.items()],
            "notes": self.notes,
        }
        if not ports:
            return page
        table = self.table(port := port or next(iter(ports)))
        per_gene = _per_gene_columns(table, len(self.genes))
        rows = table.slice(offset, PAGE_ROWS).with_columns(map(_preview, per_gene))
        leading = [name for name in _LEADING if name in rows]
        return page | {
            "port": port,
            "table": table_document(rows.select(*leading, pl.exclude(leading))),
            "page_rows": PAGE_ROWS,
            "has_genes": bool(per_gene),
        }

    def row_genes(self, port: str, row: int) -> Document:
        """One row of a table, with a line for each gene."""
        if row >= len(table := self.table(port)):
            raise InputError(f"The table has {len(table):,} rows, counted from 0.")
        genes = self.genes.select("gene", "label")
        columns = {name: table[name][row] for name in _per_gene_columns(table, len(genes))}
        if "genes" in columns:
            genes = labelled_genome(columns.pop("genes").to_numpy(), self.genes, self.alleles)
        if "sources" in columns:
            columns["sources"] = columns["sources"].replace_strict(_SOURCES, default=None)
        columns |= {name: columns[name].cast(pl.Boolean) for name in _LABELS if name in columns}
        return table_document(genes.with_columns(**columns))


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
