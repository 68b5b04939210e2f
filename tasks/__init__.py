"""One task for each node of the KNIME workflow, on Polars tables. Internal."""
