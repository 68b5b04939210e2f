"""Problems, gene types, recipes and random streams. Knows no game. Internal."""
