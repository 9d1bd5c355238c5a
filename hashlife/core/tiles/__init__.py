"""Stepping cells directly, for patterns too small or too chaotic to repay a memo.

board      the plane as tiles, of which only the bands near a change are stepped
trees      a board from a tree, and back
stepper    advancing a tree on a board
rounds     the same, on several threads
orbits     the period and phases of a small pattern
islands    which cells of a periodic pattern touch, at any time
shapes     what is known of a periodic cluster, by its cells
ships      escaping ships, kept off the board as arithmetic
clusters   proving that a board has settled, and into what
lifespans  the first generation at which it had
settling   running a board until it has; a loop over soups
trials     placing catalysts where a reaction reaches them

Larger than Life has tiles of its own, in `field` and `field_trees`.
"""
