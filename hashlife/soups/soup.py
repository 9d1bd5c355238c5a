"""Random soups that are the same everywhere."""

from operator import index

from hashlife.errors import InputError
from hashlife.numbers import format_digits
from hashlife.pattern import Pattern
from hashlife.rules import Rule

_CELLS_AT_ONCE = 1 << 16


def soup(
    seed: int | str,
    width: int = 16,
    height: int | None = None,
    density: float = 0.5,
    *,
    rule: Rule | str = "B3/S23",
) -> Pattern:
    """Return a box of random cells, each alive with probability `density`.

    It is square by default. The same arguments give the same cells on any machine and release.
    """
    from hashlib import shake_128

    import numpy as np

    from hashlife.cells import arrays

    rule = Rule(rule)
    width, height = index(width), index(width if height is None else height)
    if width < 0 or height < 0:
        raise InputError("a soup cannot have a negative width or height")
    if not 0 <= density <= 1:
        raise InputError(f"a density is from 0 to 1, not {density}")
    arrays.check_area(width, height)

    text = seed if isinstance(seed, str) else format_digits(index(seed))
    name = text.encode(errors="surrogatepass")
    cells = np.empty((height, width), bool)
    rows_at_once = 1 + _CELLS_AT_ONCE // (width or 1)
    for top in range(0, height if width else 0, rows_at_once):
        rows = range(top, min(top + rows_at_once, height))
        digests = [shake_128(b"%s\n%d" % (name, y)).digest(4 * width) for y in rows]
        noise = np.frombuffer(b"".join(digests), "<u4")
        cells[top : rows.stop] = noise.reshape(-1, width) < np.int64(density * 2**32)
    return Pattern.from_numpy(cells, rule)
