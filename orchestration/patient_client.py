"""A Prefect client that waits out an outage of its server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from prefect.client.orchestration import PrefectClient
from prefect.context import AsyncClientContext
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_KEY, PREFECT_API_URL

from .access import through_outages


class PatientClient(PrefectClient):
    request = through_outages(PrefectClient.request)


@asynccontextmanager
async def patient_clients() -> AsyncIterator[None]:
    """Inside the block, Prefect's `get_client()` returns a PatientClient.

    Prefect's runner gives up after three failed polls, both for new runs and for cancellations.
    """
    client = PatientClient(
        PREFECT_API_URL.value(),
        auth_string=PREFECT_API_AUTH_STRING.value(),
        api_key=PREFECT_API_KEY.value(),
    )
    async with AsyncClientContext.model_construct(client=client):
        yield
