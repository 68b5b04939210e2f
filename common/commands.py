"""Commands for the user to paste."""

import json
import shlex
import subprocess
import sys
from pathlib import Path


def command(*words: object, runs: str | Path | None = None) -> str:
    """A command to copy, with --runs if a folder of runs was given."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["ludogen", *map(str, words), *(["--runs", str(runs)] if runs else [])])


def as_typed(value: object) -> str:
    """A setting's or a rule's value as it stands after its `=`."""
    if isinstance(value, list) and not any(isinstance(item, dict) for item in value):
        return ",".join(map(str, value))
    return json.dumps(value) if isinstance(value, list | dict) else str(value)
