"""The engine: a memoised quadtree of canonical squares. Private, and compiled by Cython.

**Squares.** A square of level k is 2^k cells on a side. A *leaf* (level 5) holds 32x32 cells as
bits: 32 rows, top first, with bit x for column x. A *node* holds the ids of its four quadrants, nw,
ne, sw and se. x grows to the right and y downward. Squares are *canonical*: each is stored once, so
equal squares have equal ids, and a pattern costs memory only for what is distinct in it. A `Tree`
is the smallest node that holds a pattern and is centred on the top-left corner of cell (0, 1),
which is where Macrocell files put their roots.

**Results.** No signal outruns one cell a generation, so a node of level k decides its own middle,
a square of level k-1, for 2^(k-2) generations. That future middle is its *result*. It is computed
once and remembered in the node. For a node of four leaves, a *base case* computes it. A larger node
is seen as a 4x4 grid, which holds nine overlapping squares of level k-1:

    +---+---+---+---+
    |   |   |   |   |     The nine are centred on a to i. Their results tile a 3x3 grid,
    +---a---b---c---+     half the time ahead. That grid holds four overlapping squares,
    |   |   |   |   |     abde, bcef, degh and efhi. Their results, the rest of the time
    +---d---e---f---+     ahead, are the quadrants of the node's own.
    |   |   |   |   |
    +---g---h---i---+     For fewer generations than 2^(k-2), the first half takes as many
    |   |   |   |   |     as it can and the second half the rest, so any count is one pass.
    +---+---+---+---+

**Lists.** Nearly all the time goes in waiting for memory. So the recursion takes a list of nodes of
one level, and each of its passes asks for many cache lines before it reads the first.

Each folder uses only those above it in this list. The plain engine is the modules that are named,
and is best read in that order:

    store/      layout.pxd (the structs), arena (canonical ids), store (memory, roots and the
                lock), collector, cache (the memo of one walk)
    kernels/    base (the seam), plain, circuit, kernel.h, next.h and square.h (the base case)
    walks/      queries (population, box, one cell), algebra (set operations, shifts)
    stepping/   recursion
    codecs/     canvas and scan (cells in and out)

More states are another base case, `kernels/planes`. Threads (`stepping/team`) and StreamLife
(`streams/`) are subclasses of the stepper. `tiles/` is a second stepper, with no memo. It shares
the store and the kernels, and the rest of the core does not know of it.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from os.path import exists, join

if not any(
    exists(join(__path__[0], "stepping", "recursion" + suffix)) for suffix in EXTENSION_SUFFIXES
):
    raise ImportError(
        f"the engine in {__path__[0]} has not been compiled for this Python. In the checkout, run "
        "`pip install -e .`; or, if hashlife is installed already, start Python in another folder."
    )
