"""Results as JSON can hold them."""

import hashlife as hl

Facts = dict[str, object]


def pick(result: object, *keys: str) -> Facts:
    return {key: getattr(result, key) for key in keys}


def ship_facts(ship: "hl.Ship") -> Facts:
    return pick(
        ship, "apgcode", "name", "direction", "speed", "position", "phase", "lane", "timing"
    )


def fate_facts(fate: "hl.Fate") -> Facts:
    return (
        pick(fate, "lifespan", "population", "census", "names")
        | {"ships": [ship_facts(ship) for ship in fate.ships]}
        | pick(fate, "searched", "outgrown", "growing", "untouched", "checked", "proved")
    )


def cells_text(pattern: hl.Pattern) -> str:
    """RLE, which says where the cells are."""
    return pattern.with_comments().to_rle()
