"""The job `sweep-nets`: one training run for each variant and seed."""
