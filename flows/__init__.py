"""The jobs, each in a folder. The Prefect flows are in `deployments.py` and `prefect_run.py`."""
