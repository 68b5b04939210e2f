"""The loop and its Prefect flows: wiring only. Internal."""
