"""The nightly schedule, checked before any server starts."""

from difflib import get_close_matches
from typing import Any
from zoneinfo import available_timezones

from prefect.client.schemas.schedules import CronSchedule
from prefect.schedules import Cron, Schedule
from tzlocal import get_localzone_name

from ...common.errors import InputError, quoted
from ...common.text import as_key, plain
from ...orchestration.settings import NIGHTLY_SLUG


def nightly(cron: str, timezone: str | None, parameters: dict[str, Any]) -> Schedule | None:
    """The schedule for a cron expression, or None if it is `off`."""
    cron = " ".join(plain(cron).split())
    if cron in ("off", "none", "never"):
        return None
    zone = _zone(timezone) if timezone else get_localzone_name() or "UTC"
    try:
        CronSchedule(cron=cron, timezone=zone)
    except ValueError:
        raise InputError(
            f"{quoted(cron)} is not a cron expression. Give minute, hour, day, month and weekday "
            'in quotes, as in --cron "30 1 * * *", or use --cron off.'
        ) from None
    return Cron(cron, timezone=zone, parameters=parameters, slug=NIGHTLY_SLUG)


def _zone(name: str) -> str:
    """The time zone's IANA name, however it was typed."""
    zones = {as_key(zone): zone for zone in sorted(available_timezones())}
    if as_key(name) not in zones:
        close = get_close_matches(as_key(name)[:100], zones, n=1, cutoff=0.5)
        example = zones[close[0]] if close else "Europe/Berlin"
        raise InputError(f"Unknown time zone {quoted(name)}. Name one such as {example}.")
    return zones[as_key(name)]
