"""Each game's view and move, for the API's description. Routes give those only as objects."""

from dataclasses import is_dataclass
from typing import Any

from ...games.catalog import GAMES, game_class
from ...games.views import adapter_of

_VIEW = {
    "rules": "The game's rules.",
    "seat": "Whose view it is, counting from 0. It is null for an onlooker.",
    "to_move": "It is null once the game is over.",
    "scores": "By seat.",
    "events": "What has happened since the last choice.",
}
_ABOUT = {
    "FarkleView": _VIEW
    | {
        "on_board": "By seat: who has banked, and so is past the opening.",
        "farkles": "By seat: in a row, towards the penalty.",
        "dice": "The faces of the roll that awaits a move.",
        "kinds": "With loaded dice: the name of each of those.",
        "total": "The turn's points before this roll.",
        "rolls": "The turn's rolls before this one.",
        "turn": "How many turns have been played, by all seats together.",
        "closer": "Who reached the target, and so began the final round.",
    },
    "FarkleMove": {
        "keep": "The faces to set aside. With loaded dice, a list `kinds` names each of them.",
        "action": "What to do next.",
    },
    "CribbageView": _VIEW
    | {
        "dealer": "The seat whose crib it is.",
        "hand": "This seat's cards that are still in hand, such as 5H or TC.",
        "discards": "The two that this seat threw to the crib.",
        "held": "By seat: how many cards it has in hand.",
        "cut": "It is null until both seats have discarded.",
        "pile": "The cards since the count was last 0.",
        "played": "By seat: its cards so far in this deal.",
        "least_pips": "By seat: its go has shown that it holds no card below this.",
    },
    "CribbageMove": {"cards": "Two for the crib, or one for the pile. A go is said for you."},
    "KingdominoView": _VIEW
    | {
        "kingdoms": "By seat: its placements, as in a move.",
        "discards": "By seat: how many dominoes fitted nowhere.",
        "line": "The kings that have yet to move this round. The first is moving.",
        "offer": "The dominoes to pick from.",
        "unseen": "The dominoes that have not come up. /dominoes.json has their halves.",
        "to_deal": "How many dominoes are still in the pile.",
    },
    "KingdominoMove": {
        "place": "The domino, then the row and column of each half, with the castle at 0, 0.",
        "pick": "The number of a free domino. A move either places or picks.",
    },
}
_OWN = {
    "SimpleGameView": _VIEW
    | {"state": "What this seat knows, in the game's own form.", "lines": "The table, as text."},
    "SimpleGameMove": {"label": "As in the position's `moves`."},
}
_OWN_TYPES = {
    "seat": "integer",
    "to_move": "integer",
    "scores": "array",
    "lines": "array",
    "label": "string",
}


def add_game_shapes(schemas: dict[str, Any]) -> None:
    for name in GAMES:
        game, prefix = game_class(name), name.title()
        for what, kind in (("View", game.view_type), ("Move", game.move_type)):
            if not is_dataclass(kind) and not hasattr(kind, "_fields"):
                continue
            template = f"#/components/schemas/{prefix}{{model}}"
            schema = adapter_of(kind).json_schema(ref_template=template, mode="serialization")
            schemas |= {prefix + key: each for key, each in schema.pop("$defs", {}).items()}
            described = _ABOUT.get(prefix + what, _VIEW if what == "View" else {})
            for field in described.keys() & schema["properties"].keys():
                schema["properties"][field]["description"] = described[field]
            schemas[prefix + what] = schema | {"description": f"`{what.lower()}` in {name}."}
    for name, fields in _OWN.items():
        properties = {
            field: {"type": _OWN_TYPES.get(field, "object"), "description": about}
            for field, about in fields.items()
            if field != "events"
        }
        schemas[name] = {
            "description": "In a game of your own.",
            "properties": properties,
            "required": list(properties),
        }
