"""Named numbers from any simple game's states and moves, for nets, lines and evolution."""
