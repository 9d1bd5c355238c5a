"""The compiled twins of the Python beside them, which `fate` and a census run for every soup.

`settling` runs a soup on tiles. Escaping `ships` are lifted off the board, and put back if anything
comes near. When the rest repeats, it is cut into `clusters`, which are looked up in `shapes`.
Python describes each new one once. What this cannot prove goes to the general proof, and the tests
hold the two to the same answers.
"""
