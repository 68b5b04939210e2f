"""A sweep's comparison in sentences."""

import polars as pl


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def _name(variant: str) -> str:
    return variant.removeprefix("workflow=").removeprefix("recipe=")


def verdicts(variants: pl.DataFrame, unit: str) -> list[str]:
    """For each variant but the best: whether the best is really better, with a 95% interval.

    `variants` has the columns of `compare-runs`, and a row for each variant.
    """
    rows = variants.drop_nulls("difference_low").to_dicts()
    best = next((row["variant"] for row in rows if row["verdict"] == "best"), "")
    sentences = []
    for row in (row for row in rows if best and row["verdict"] != "best"):
        lead, low, high = (
            0 - row[key] for key in ("difference", "difference_high", "difference_low")
        )
        verdict = "is better than" if row["verdict"] == "worse" else "is not clearly better than"
        sentences.append(
            f"{_name(best)} {verdict} {_name(row['variant'])}. On the same seeds it leads by "
            f"{_amount(lead)} {unit}, with a 95% interval from {_amount(low)} to {_amount(high)}."
        )
    return sentences
