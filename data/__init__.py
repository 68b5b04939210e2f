"""Rule sets and recipes that ship with Ludogen. Internal."""

from pathlib import Path

FOLDER = Path(__file__).parent
