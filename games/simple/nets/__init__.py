"""A net that learns any simple game by self-play."""
