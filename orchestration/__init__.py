"""All talk with Prefect's server."""
