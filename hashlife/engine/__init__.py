"""Trees under rules. Private.

universe   what advances trees on the unbounded plane, under B0 too
planes     cells with more states, as a tree for each bit
states     what those states mean under a rule
state_universe   what advances those
grids      either on bounded grids
steppers   the choice among those
choice     Hashlife or tiles, by measured cost
periods    when a pattern comes back
apgcodes   the canonical code of one that does
placing    where cells go on a grid
arrays     trees to and from numpy
memory     the one store that all patterns share
"""
