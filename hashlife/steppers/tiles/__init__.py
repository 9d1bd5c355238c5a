"""Stepping cells directly, for patterns too small or too chaotic to repay a memo.

board    the plane as tiles, of which only the bands near a change are stepped
strip.h  the interface of its kernel, which is strip_kernel.h, with fading_kernel.h for Generations
trees    a board from cells, and back
stepper  advancing cells on a board
rounds   the same, on several threads
race     choosing between tiles and Hashlife, by timing them
orbits   the period and phases of a small pattern
"""
