"""Commands for the user to paste."""

import shlex
import subprocess
import sys
from pathlib import Path


def command(*words: object, runs: str | Path | None = None) -> str:
    """A command to copy, with --runs if a folder of runs was given."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["ludogen", *map(str, words), *(["--runs", str(runs)] if runs else [])])
