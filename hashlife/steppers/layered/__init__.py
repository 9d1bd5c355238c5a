"""Hashlife on trees that hold more than cells, in layers that lie on top of one another.

layers   stacking trees, and the base case that honours walls and logs changes
stepper  advancing a pattern with those
clashes  a base case that runs two patterns apart and together, to find where they interact
"""
