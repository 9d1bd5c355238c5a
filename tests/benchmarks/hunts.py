"""The searches for catalysts that are raced, in terms that suit both hashlife and CatForce.

The two oscillator hunts are those of CatForce's examples, by Mitchell Riley, except that the block
has all its four orientations. A shape is its RLE, and the x and y of its corner.
"""

from typing import NamedTuple


class Listed(NamedTuple):
    """A catalyst, with the cells that must stay on and off."""

    rle: str
    recovery: int
    turns: str  # CatForce's code for the orientations that it needs
    on: tuple | None = None
    off: tuple | None = None
    forbidden: tuple = ()


class Hunt(NamedTuple):
    reaction: tuple
    catalysts: tuple
    count: int
    within: int
    hold: int
    first_hit: int | None = None  # If there is one, it is a hunt for an oscillator.


EATER = "2o$o$b3o$3bo!"
EATING = (
    ("2o$o$b3ob2o$3bobobo$6bo!", 0, 0),
    ("bo$obo$2o2$2o$o$b3o$3bo!", 0, -4),
    ("bo$2bo$3o2$3b2o$3bo$4b3o$6bo!", -3, -4),
    ("2bo$obo$b2o2$3b2o$3bo$4b3o$6bo!", -3, -4),
)
_BLOCK = Listed("2o$2o!", 30, "@", ("o!", 0, 0))
_EATER = Listed(EATER, 10, "*", ("bo$o$b3o$3bo!", 0, 0), forbidden=EATING)
HUNTS = {
    "three blocks on a Herschel": Hunt(
        ("o$3o$obo$2bo!", 0, 0), (Listed("2o$2o!", 32, "."),), 3, 45, 6
    ),
    "period 34": Hunt(("2ob2o$o3bo$b3o!", 1, 2), (_BLOCK, _EATER), 4, 100, 10, 20),
    "period 83": Hunt(
        ("bo$b2o$o2bo$bobo$b2o!", 2, -1),
        (_BLOCK._replace(off=("2o$o!", -1, -1)), _EATER._replace(off=("2bo$b3o$o$3o!", 0, 0))),
        *(4, 100, 10, 20),
    ),
}


def by_hashlife(hl, hunt):
    """Return the number of results. A hunt with no limits of its own suits release 0500e8f too."""

    def drawn(*shapes):
        cells = (hl.Pattern(rle).shift(x, y).cells() for rle, x, y in filter(None, shapes))
        return hl.Pattern.from_cells(cell for each in cells for cell in each)

    reaction, limits = drawn(hunt.reaction), {"within": hunt.within, "hold": hunt.hold, "jobs": 1}
    if not hunt.first_hit:
        ((rle, recovery, *_),) = hunt.catalysts
        return len(hl.catalysts(reaction, hl.Pattern(rle), hunt.count, recovery=recovery, **limits))
    given = [
        hl.Catalyst(
            hl.Pattern(each.rle),
            each.recovery,
            drawn(each.on, each.off),
            map(drawn, each.forbidden),
        )
        for each in hunt.catalysts
    ]
    limits |= {"first_hit": hunt.first_hit, "makes": reaction, "by": hunt.within, "in_place": True}
    return len(hl.catalysts(reaction, given, hunt.count, symmetry="C2_1", **limits))


def for_catforce(hunt, output):
    def words(shape):
        return " ".join(map(str, shape))

    lines = [
        f"last-gen {hunt.first_hit or hunt.within}",
        f"max-gen {hunt.within}",
        f"stable-interval {hunt.hold}",
        f"num-catalyst {hunt.count}",
        f"pat {words(hunt.reaction)}",
        f"output {output}",
    ]
    if hunt.first_hit:
        lines += ["symmetry C2", f"filter 1-{hunt.within} {words(hunt.reaction)}"]
    else:  # An empty filter lets the last catalyst recover after `max-gen`.
        lines.append(f"filter {hunt.within + hunt.catalysts[0].recovery + hunt.hold} ! 0 0")
    for each in hunt.catalysts:
        limits = [("forbidden", shape) for shape in each.forbidden]
        limits += [("required", each.on), ("antirequired", each.off)]
        more = "".join(f" {key} {words(shape)}" for key, shape in limits if shape)
        lines.append(f"cat {each.rle} {each.recovery} 0 0 {each.turns}{more}")
    return "\n".join(lines) + "\n"
