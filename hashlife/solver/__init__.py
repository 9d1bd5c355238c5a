"""Backward searches, on the SAT solver CaDiCaL. It comes from `python-sat`, the `solve` extra.

A SAT solver finds values for Boolean *variables* that satisfy some *clauses*, or proves that there
are none. A *literal* is a variable or its negation, and a clause says that at least one of its
literals is true. Here a variable is a cell at one generation, and the clauses say that each
generation follows from the last. A search goes through these modules in order:

    parents.py, completions.py, periodic.py, lls.py    each states its question as a `Problem`
    problem.py     the public `Problem`, which checks what it is told and notes it in a `Statement`
    encoding.py    turns a statement into a `Formula`, and a solver's answer back into patterns
    steps.py       the clauses for one cell's step, which minimise.py draws from the rule's table
    search.py      asks for one solution after another, or for a smaller one
    cubes.py       splits a hard question among processes
    cadical.py     runs the solver for a moment at a time
"""
