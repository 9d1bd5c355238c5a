"""Results as JSON can hold them."""

import json

import hashlife as hl
from hashlife.questions import not_found

Record = dict[str, object]


def pick(result: object, *keys: str) -> Record:
    return {key: getattr(result, key) for key in keys}


def ship_record(ship: "hl.Ship") -> Record:
    return pick(
        ship, "apgcode", "name", "direction", "speed", "position", "phase", "lane", "timing"
    )


def fate_record(fate: "hl.Fate") -> Record:
    return (
        pick(fate, "lifespan", "population", "census", "names")
        | {"ships": [ship_record(ship) for ship in fate.ships]}
        | pick(fate, "searched", "outgrown", "growing", "untouched", "checked", "proved")
    )


def cells_text(pattern: hl.Pattern) -> str:
    """Return a pattern as RLE, which says where its cells are."""
    return pattern.with_comments().to_rle()


def print_when(start: int, count: int | None, limit: int, what: str, as_json: bool) -> None:
    """Print the generation at which something first happens, or how long it was waited for."""
    generation = None if count is None else start + count
    if as_json:
        print(json.dumps({"generation": generation, "searched": limit if count is None else None}))
    else:
        print(not_found(what, limit) if count is None else f"generation {generation}")
