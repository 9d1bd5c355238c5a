"""Trees under rules. Private.

universe   what advances trees on the unbounded plane, under B0 too
grids      the same on bounded grids
steppers   the choice among those
choice     Hashlife or tiles, by measured cost
periods    when a pattern comes back
apgcodes   the canonical code of one that does
placing    where cells go on a grid
arrays     trees to and from numpy
memory     the one store that all patterns share
"""
