"""The job `match`: many games between the same players."""
