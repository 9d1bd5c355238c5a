"""Stepping cells directly, for patterns too small or too chaotic to repay a memo.

board    the plane as tiles, of which only the bands near a change are stepped
strip.h  what its kernel takes and gives; strip_kernel.h is the kernel
trees    a board from a tree, and back
stepper  advancing a tree on a board
rounds   the same, on several threads
race     choosing between tiles and Hashlife, by timing them
orbits   the period and phases of a small pattern
"""
