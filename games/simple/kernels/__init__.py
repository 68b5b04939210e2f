"""Compiled code that solves and plays a simple game from the table of its states."""
