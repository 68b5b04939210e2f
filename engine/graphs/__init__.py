"""Workflows as data: their files, the checks on their wires, and the same as Python."""
