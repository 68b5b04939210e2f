"""The `ludogen` command. Commands import what they need when called, to start quickly."""
