"""The arena: a REST game engine, and the page that people play on. Internal."""
