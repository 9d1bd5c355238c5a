"""Hashlife for Generations, History, Super and Investigator rules.

A pattern with more states is kept as bit planes; see cells/planes.py. For a step they are stacked
into one layered tree, which the ordinary recursion advances with another base case.

stepper          stacks the planes, advances them, and takes them apart
generations      runs Generations on tiles instead, where that is faster
stacks           trees of up to ten layers
base_case        hands four stacks of leaves to the kernel
states.h         what the kernel takes and gives
states_kernel.h  the logic of each family
"""
