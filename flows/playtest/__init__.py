"""The job `playtest`: measuring each variant of a game's rules."""
