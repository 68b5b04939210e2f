"""The job `evolve`: breeding players."""
