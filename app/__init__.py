"""What people touch: the command line, and starting Prefect. Internal."""
