"""The games. Each subpackage lists its public names in `__all__`; the rest is internal."""
