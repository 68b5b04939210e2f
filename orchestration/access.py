"""Whether the Prefect server can be used just now, and waiting until it can."""

from collections.abc import Callable
from typing import Any, TypeVar

import httpx
from prefect.client.orchestration import get_client
from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings
from tenacity import retry, retry_if_exception, wait_fixed

Call = TypeVar("Call", bound=Callable[..., Any])

ANSWER_SECONDS = 10
RETRY_SECONDS = 2


def _is_outage(error: BaseException) -> bool:
    is_out_of_order = isinstance(error, httpx.HTTPStatusError) and error.response.is_server_error
    return is_out_of_order or isinstance(error, httpx.TransportError)


def through_outages(call: Call, give_up: Callable[[], bool] = lambda: False) -> Call:
    """The call, repeated for as long as the server is out of reach or out of order."""
    repeating: Any = retry(
        retry=retry_if_exception(_is_outage),
        wait=wait_fixed(RETRY_SECONDS),
        stop=lambda _: give_up(),
        reraise=True,
    )
    return repeating(call)


def server_error() -> httpx.HTTPError | None:
    """What goes wrong with one small query, tried once. None if it is answered.

    Prefect's own health check needs neither the password nor the database, so it proves little.
    """
    with (
        temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}),
        get_client(sync_client=True, httpx_settings={"timeout": ANSWER_SECONDS}) as client,
    ):
        try:
            client.read_flows(limit=1)
        except httpx.HTTPError as error:
            return error
    return None
