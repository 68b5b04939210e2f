"""Prefect's settings. They are read when Prefect is imported, so apply these first."""

import os
from pathlib import Path

SUBFLOW = "nodes"
"""Every subflow is a run of this flow, and the graph labels it `nodes / generation 5`."""
NIGHTLY_SLUG, NIGHTLY_CRON, NIGHTLY_GENERATIONS = "nightly", "0 2 * * *", 100

_DEFAULTS = {
    # Nothing phones home.
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # The server writes task records one at a time unless told otherwise, and then drops most.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "500",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "500",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "1",
    # The terminal belongs to the progress bar. Flow logs still reach the UI.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_LOGGERS_PREFECT_TASK_RUNS_LEVEL": "WARNING",
}


def apply_defaults() -> None:
    """Any of the defaults that the user has set in the environment stands."""
    for name, value in _DEFAULTS.items():
        os.environ.setdefault(name, value)
    # With no server to talk to, a client would start one on the user's database, and migrate it.
    os.environ["PREFECT_SERVER_EPHEMERAL_ENABLED"] = "false"


def own_database(home: Path) -> Path:
    """The SQLite file of the servers that Ludogen starts, in this Prefect home."""
    return home / "ludogen.db"
