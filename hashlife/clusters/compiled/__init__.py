"""A fast, compiled proof that a small pattern has settled, which `fate` and a census try first.

`settling` runs a soup on tiles. Escaping `ships` are lifted off the board, and put back if anything
comes near. When the rest repeats, it is cut into `clusters`, which are looked up in `shapes`.
Python describes each new one once. What this cannot prove goes to the general proof, and the tests
hold the two to the same answers. `lifespans` then finds when the pattern settled.

`islands`, `patches` and `wechsler` are inner loops of the Python modules in the folder above.
"""
