"""Catagolue's soups: the 256 bits of a seed's SHA-256, laid out with some symmetry."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256

from hashlife.cells.placing import centred_on_grid
from hashlife.errors import InputError
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, tree_of, with_tree
from hashlife.rules import Rule, is_triangular, model_of, orientations_of
from hashlife.rules.transitions import ORIENTATIONS

SoupLayout = list[list[Cell]]  # For each bit, the cells that it brings to life.

_ROWS = {"C1": 16, "8x32": 32, "4x64": 64, "2x128": 128, "1x256": 256}
_SYMMETRIC = "C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4"
SYMMETRIES = [*_ROWS, *_SYMMETRIC.split()]

# The turns and reflections that a soup has, by the start of its symmetry's name.
_ORIENTATIONS = {
    "C2": ["rot180"],
    "C4": ["rcw"],
    "D2_+": ["flip_y"],
    "D2_x": ["swap_xy_flip"],  # Once it is mirrored. A rule that needs no mirror has both.
    "D4_+": ["flip_x", "flip_y"],
    "D4_x": ["swap_xy", "swap_xy_flip"],
    "D8": ["rcw", "flip_x"],
}
_ALL_FLIPS = ["", "x", "y", "xy"]  # For each copy of the square, the coordinates that are flipped.
_FLIPS = {"D2_+": ["", "y"], "D2_x": [""], "D4_+": _ALL_FLIPS, "D4_x": ["", "xy"], "D8": _ALL_FLIPS}


def hashsoup(seed: str, symmetry: str = "C1", rule: Rule | str = "B3/S23") -> Pattern:
    """Return the soup that Catagolue and apgsearch make of a seed, such as "k_abc17"."""
    rule = Rule(rule)
    return soup_of(check_seed(seed), check_symmetry(symmetry, rule), rule, needs_mirror(rule))


def needs_mirror(rule: Rule) -> bool:
    """Return whether a rule's soups must be mirrored to leave what they leave in apgsearch.

    apgsearch runs the mirror image of the soup that Catagolue shows. In most rules that makes no
    difference to a census, and the soup is left as Catagolue shows it.
    """
    return "flip_x" not in orientations_of(rule) and not is_triangular(rule)


def soup_of(seed: str, symmetry: str, rule: Rule, mirrored: bool) -> Pattern:
    bits = int.from_bytes(bits_of(seed))
    places = enumerate(layout(symmetry, seed, mirrored))
    cells = (cell for n, at in places if bits >> 255 - n & 1 for cell in at)
    soup = Pattern.from_cells(cells, rule)
    return with_tree(soup, centred_on_grid(tree_of(soup), soup.rule))


def check_seed(seed: str) -> str:
    if not isinstance(seed, str):
        raise TypeError(f"a seed is a str, such as 'k_abc', not {type(seed).__name__}")
    if not seed.isprintable() or seed != seed.strip():
        raise InputError(f"the seed {seed!r} has a blank at its end, or an unprintable character")
    return seed


def check_symmetry(name: str, rule: Rule | None = None) -> str:
    """Return the usual spelling of a symmetry. A rule that would not keep it is an error."""
    known = next((each for each in SYMMETRIES if each.lower() == str(name).strip().lower()), None)
    if not known:
        raise InputError(f"{name!r} is not a symmetry: {', '.join(SYMMETRIES)}")
    if rule and not _is_kept(known, rule):
        kept = ", ".join(each for each in SYMMETRIES if _is_kept(each, rule))
        raise InputError(f"{rule} lacks the symmetry {known}, so its soups would lose it: {kept}")
    return known


def _is_kept(symmetry: str, rule: Rule) -> bool:
    needed = _ORIENTATIONS.get(symmetry.rstrip("124").removesuffix("_"), [])
    return all(model_of(rule).keeps(ORIENTATIONS[name]) for name in needed)


def bits_of(seed: str) -> bytes:
    return sha256(seed.encode()).digest()


def layout(symmetry: str, seed: str, mirrored: bool) -> SoupLayout:
    """Return the cells of each bit, counted from (0, 0). Only the seed's prefix matters."""
    return _layout(symmetry, symmetry == "C2_2" and not seed.startswith("l_"), mirrored)


@cache
def _layout(symmetry: str, is_transposed: bool, mirrored: bool) -> SoupLayout:
    width = _ROWS.get(symmetry, 16)
    square = (
        (n // width, n % width) if is_transposed else (n % width, n // width) for n in range(256)
    )
    places = [sorted(set(_images(symmetry, x, y))) for x, y in square]
    if mirrored:
        places = [sorted((-x, y) for x, y in cells) for cells in places]
    left, top = (min(cell[axis] for cells in places for cell in cells) for axis in (0, 1))
    return [[(x - left, y - top) for x, y in cells] for cells in places]


def _images(symmetry: str, x: int, y: int) -> Iterator[Cell]:
    """Yield a cell's images under a symmetry, whose centre is at or beside the cell (0, 0)."""
    group, centre = symmetry.rstrip("124").removesuffix("_"), symmetry[-1]
    across = centre == "4" or (centre == "2" and group != "D2_+")
    down = centre == "4" or symmetry == "D2_+2"

    def mirrored(a: int, b: int, *ways: str) -> Iterator[Cell]:
        return ((-across - a if "x" in way else a, -down - b if "y" in way else b) for way in ways)

    if symmetry in _ROWS:
        yield x, y
    elif group in ("C2", "C4"):
        yield from mirrored(x, y, "", "xy")
        if group == "C4":
            yield from mirrored(y, x, "x", "y")
    elif group in ("D2_+", "D4_+"):
        yield from mirrored(x, y, *_FLIPS[group])
    else:  # The triangle above the diagonal is mirrored in it. Only D4_x uses the one below too.
        for a, b in (x, y), (y, x):
            if x >= y:
                yield from mirrored(a, b, *_FLIPS[group])
            if x <= y and group == "D4_x":
                yield from mirrored(a, b, "x", "y")
