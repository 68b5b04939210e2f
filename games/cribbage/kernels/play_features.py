"""The names of what the pegging heuristic weighs, in the order of its weights."""

PLAY_FEATURES = (
    "points scored",
    "its pips",
    "replies that make 15",
    "replies that make 31",
    "replies that pair it",
    "replies that make a run",
    "replies that cannot be played",
    "holding its twin",
    "holding its neighbour",
    "holding an answer to a ten",
    "being able to go on",
    "its pips, when leading",
)
