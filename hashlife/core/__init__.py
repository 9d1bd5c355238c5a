"""Plain two-state Hashlife: a memoised quadtree of hash-consed squares, compiled by Cython.

**Squares.** The plane is a quadtree. A square of level k is 2^k cells on a side. A *leaf* (level 5)
holds 32x32 cells as bits: 32 rows, top first, with bit x for column x. A larger square is a *node*,
which holds the ids of its four quadrants: nw, ne, sw and se. x grows to the right and y downward.

**Hash-consing.** Before a square is made, the *store* looks for an equal one, and returns that
one's id if it exists. So equal squares have equal ids, and a pattern costs memory only for what is
distinct in it. A `Tree` is Python's handle on a pattern's root, and keeps it from being collected.
The root is the smallest node that holds the pattern and is centred on the top-left corner of cell
(0, 1), which is where Macrocell files put their roots.

**Results.** No signal outruns one cell a generation, so a node of level k decides its own middle,
a square of level k-1, for 2^(k-2) generations. That future middle is its *result*. It is computed
once and memoised in the node. For a node of four leaves, a *base case* computes it from the bits.
A larger node is seen as a 4x4 grid, which holds nine overlapping squares of level k-1:

    +---+---+---+---+
    |   |   |   |   |     The nine are centred on a to i. Their results tile a 3x3 grid,
    +---a---b---c---+     half the time ahead. That grid holds four overlapping squares,
    |   |   |   |   |     abde, bcef, degh and efhi. Their results, the rest of the time
    +---d---e---f---+     ahead, are the quadrants of the node's own.
    |   |   |   |   |
    +---g---h---i---+     For fewer generations than 2^(k-2), the first half takes as many
    |   |   |   |   |     as it can and the second half the rest, so any count is one pass.
    +---+---+---+---+

**Batches.** Nearly all the time goes in waiting for memory. So where a textbook's recursion takes
one node, this one takes a list of nodes of one level. Each of its passes prefetches for the whole
list before it reads the first, and the cache misses overlap. One lookup both finds a node and reads
its memo. The nodes whose results are not known yet are *jobs*, computed in *chunks* of up to 256.

**Memos.** A node has two: one for its whole result, and one for a result of fewer generations.
Each has a *label*, made of a *tag* and a *stamp*. The tag stands for the rule and the count of
generations, so a memo with another tag is a miss. The stamp says when the memo was last used, so
that the garbage collector can keep recent results and drop old ones.

**A reading list.** These files are all that steps a Life pattern and counts it. Read them in this
order, each with the `.pxd` beside it, which declares its structs and C methods.

    core/store/layout.pxd        the structs: ids, leaves, nodes and memos
    core/store/processor.h       atomics, hashing and bit counts, in C
    core/store/arena.py          hash-consing
    core/store/store.py          the store, its memory limit, and `Tree`
    core/store/collector.py      mark-compact garbage collection
    core/store/cache.py          the memo of one walk over a tree
    core/kernels/base.py         the interface of a base case
    core/kernels/plain.py        the two-state base case
    core/kernels/circuit.py      a rule, in the form that the kernel takes
    core/kernels/kernel.h        the interface of the vector kernel
    core/kernels/instances.h     compiling it for each instruction set
    core/kernels/next.h          one generation of some rows
    core/kernels/square.h        up to 16 generations of 64x64 cells
    core/stepping/recursion.py   the recursion
    core/stepping/jumps.py       its entry point, `advance`
    core/walks/queries.py        population and bounding box
    core/walks/algebra.py        set operations and shifts
    core/codecs/canvas.py        a tree from cells
    core/codecs/scan.py          cells from a tree
    steppers/__init__.py         a map of the other steppers
    steppers/step.py             their interface
    steppers/hashlife.py         the plain stepper
    steppers/auto.py             when another takes over
    steppers/choice.py           the stepper for a rule

The rest of `core/` is walks/symmetry.py (rotations and reflections), walks/digest.py (hashes),
codecs/node_lines.py (Macrocell files), store/large_stack.py and store/audit.py (for the tests).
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
