"""Run folders: manifest, atomic Parquet writes and locks. Internal."""
