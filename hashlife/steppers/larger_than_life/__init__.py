"""Rules with a range. They are stepped directly, since their light cone is too wide for a memo.

stepper      runs a field, and skips ahead once the pattern repeats
field        the plane as plots of bytes, of which only those near a change are stepped
field_trees  a field from trees, and back
taps         turns a neighbourhood into a few terms of running sums
ranged.h     what the kernel takes and gives; sums.h is the kernel, with widths.h
"""
