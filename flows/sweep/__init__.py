"""The job `sweep`: one evolution for each variant and seed."""
