"""Base cases: what becomes of the smallest squares that the recursion reaches."""
