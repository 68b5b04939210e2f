"""Starting Prefect's server, and serving the deployments."""
