"""Proving that a board has settled. The argument is that of `prove_settled`.

A second board, which is never stepped, holds the *trail* of every cell that lived while the first
was watched. Its other buffer holds the cells as they were when the window opened.
"""

import cython
from cython.cimports.hashlife.clusters.compiled.clusters import MOST_WORDS, TileRow
from cython.cimports.hashlife.clusters.compiled.shapes import TALLEST, Patch, PlacedCluster, Shapes
from cython.cimports.hashlife.core.store.layout import highest_bit, lowest_bit
from cython.cimports.hashlife.steppers.tiles.board import (
    HEIGHT,
    STRIDE,
    WIDTH,
    Board,
    Bounds,
    Tile,
    buffer_of,
    rows_of,
    take_board,
)
from cython.cimports.libc.stdint import INT64_MAX, int64_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy

TRAIL = cython.declare(cython.const[cython.int], 0)
CELLS = cython.declare(cython.const[cython.int], 1)


def periodic_clusters(board: Board, shapes: Shapes, lead: cython.int, window: cython.int) -> list:
    """Step by `lead` and then `window` generations, and return the clusters as they were between.

    With no lead, the board is known to repeat and is not needed again. Return None if a cluster
    does not repeat within the window, or is too large to look up.
    """
    trails = take_board(board.store, board.circuit)
    last = lead + window if lead else window - 1
    for time in range(last + 1):
        if time:
            board.step(1)
        record(board, trails, time == lead)
    clusters = split(trails, shapes, window)
    trails.put_away()
    return clusters


@cython.cfunc
def record(board: Board, trails: Board, keep_cells: cython.bint) -> cython.int:
    """Add a board's cells to the trails, and with `keep_cells` to their other buffer too."""
    tile = board.first
    while tile:
        board.measure(tile)
        bands: uint32_t = tile.bands
        if bands:
            copy = trails.tile_at(tile.column, tile.row)
            copy.used |= bands
            cells, trail = rows_of(tile, board.front), rows_of(copy, TRAIL)
            top, bottom = STRIDE * lowest_bit(bands), STRIDE * highest_bit(bands) + STRIDE
            for y in range(top, bottom):
                trail[y] |= cells[y]
            for plane in range(board.planes if keep_cells else 0):
                cells = rows_of(tile, buffer_of(plane, board.front))
                memcpy(
                    rows_of(copy, buffer_of(plane, CELLS)) + top, cells + top, 8 * (bottom - top)
                )
        tile = tile.next
    return 0


@cython.cfunc
def split(trails: Board, shapes: Shapes, window: cython.int) -> list:
    """Cut the trails into connected parts, and return their clusters, or None."""
    clusters: list = []
    words = cython.declare(TileRow[1024])
    patch = cython.declare(Patch)
    patch.planes = trails.planes
    tile = trails.first
    while tile:
        trail = rows_of(tile, TRAIL)
        for y in range(STRIDE * lowest_bit(tile.used), STRIDE * highest_bit(tile.used) + STRIDE):
            while trail[y]:
                words[0] = TileRow(tile, y, trail[y] & -trail[y])
                trail[y] ^= words[0].bits
                count = flood(trails, words)
                if not count or not gather(words, count, cython.address(patch)):
                    return None
                if not shapes.identify(cython.address(patch), window, clusters):
                    return None
        tile = tile.next
    return clusters


@cython.cfunc
@cython.exceptval(check=False)
def flood(trails: Board, words: cython.pointer[TileRow]) -> cython.int:
    """Take out all of the trail that links to the first word across gaps of one cell.

    Return the number of words, or 0 if they are too many.
    """
    count: cython.int = 1
    done: cython.int = 0
    while done < count:
        if count > MOST_WORDS - 16:
            return 0
        tile, bits = words[done].tile, words[done].bits
        near: uint64_t = bits | bits << 1 | bits >> 1 | bits << 2 | bits >> 2
        y: cython.int
        for y in range(words[done].y - 2, words[done].y + 3):
            down: cython.int = (y >= HEIGHT) - (y < 0)
            beside = trails.find(tile.column, tile.row + down) if down else tile
            count += take(beside, y & HEIGHT - 1, near, words + count)
            if near & 0xF:
                beside = trails.find(tile.column - 1, tile.row + down)
                count += take(beside, y & HEIGHT - 1, near << WIDTH, words + count)
            if near >> WIDTH + STRIDE:
                beside = trails.find(tile.column + 1, tile.row + down)
                count += take(beside, y & HEIGHT - 1, near >> WIDTH, words + count)
        done += 1
    return count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def take(
    tile: cython.pointer[Tile], y: cython.int, near: uint64_t, word: cython.pointer[TileRow]
) -> cython.bint:
    row = rows_of(tile, TRAIL) + y
    word[0] = TileRow(tile, y, row[0] & near)
    row[0] &= ~near
    return word.bits != 0


@cython.cfunc
@cython.exceptval(check=False)
def gather(
    words: cython.pointer[TileRow], count: cython.int, patch: cython.pointer[Patch]
) -> cython.bint:
    """Copy a trail and its cells into a patch, or only the cells. Return False if neither fits."""
    box = words_box(words, count)
    has_trail: cython.bint = box.right - box.left < 64 and box.bottom - box.top < TALLEST
    if not has_trail:
        for i in range(count):
            words[i].bits &= rows_of(words[i].tile, CELLS)[words[i].y]
        box = words_box(words, count)
        if box.right - box.left >= 64 or box.bottom - box.top >= TALLEST:
            return False
    patch.x, patch.y, patch.height = box.left, box.top, max(box.bottom - box.top + 1, 0)
    patch.has_trail = has_trail
    for y in range(patch.height):
        patch.trail[y] = 0
        for plane in range(patch.planes):
            patch.cells[plane][y] = 0
    for i in range(count):
        tile, bits = words[i].tile, words[i].bits
        if bits:
            first = lowest_bit(bits)
            x = tile.column * WIDTH - STRIDE + first - box.left
            y = tile.row * HEIGHT + words[i].y - box.top
            patch.trail[y] |= bits >> first << x
            for plane in range(patch.planes):
                cells = rows_of(tile, buffer_of(plane, CELLS))[words[i].y]
                patch.cells[plane][y] |= (bits & cells) >> first << x
    return True


@cython.cfunc
@cython.exceptval(check=False)
def words_box(words: cython.pointer[TileRow], count: cython.int) -> Bounds:
    box = Bounds(INT64_MAX, INT64_MAX, 0, 0)
    for i in range(count):
        tile, bits = words[i].tile, words[i].bits
        if bits:
            x, y = tile.column * WIDTH - STRIDE, tile.row * HEIGHT + words[i].y
            box.left, box.top = min(box.left, x + lowest_bit(bits)), min(box.top, y)
            box.right, box.bottom = max(box.right, x + highest_bit(bits)), max(box.bottom, y)
    return box


def stay_apart(clusters: list, since: int64_t) -> cython.bint:
    """Return whether no cluster meets another, from time `since` on."""
    a: PlacedCluster
    b: PlacedCluster
    for a in clusters:
        if a.known.dx | a.known.dy:
            for b in clusters:
                if not fly_together(a, b) and a.meets(b, since):
                    return False
    return True


@cython.cfunc
@cython.exceptval(check=False)
def fly_together(a: PlacedCluster, b: PlacedCluster) -> cython.bint:
    """Return whether two ships have one velocity, and the window showed all their joint phases."""
    mine, its = a.known, b.known
    return (
        mine.dx * its.period == its.dx * mine.period
        and mine.dy * its.period == its.dy * mine.period
        and max(mine.period, its.period) % min(mine.period, its.period) == 0
    )
