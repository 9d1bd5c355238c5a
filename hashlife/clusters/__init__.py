"""The machinery beneath every question about objects. Nothing here is public.

A *cluster* is a set of cells that repeats when it is run on its own. It splits into *objects*, each
a least set of cells that does so. A bi-block is one cluster of two objects.

figures        a few cells as a plain value, and cutting a pattern into connected parts
shapes         clusters, and finding them among those parts
decompose      the one way to sort a pattern, as it is now, into clusters and the unknown rest
crowds         the clusters among cells that are too close for distance to part them
splitting      a cluster's objects
apgcodes       their codes; names has their common names
flight         clusters that each run as if alone; encounters says when they come near each other
settling       the proof that a pattern has settled; on_grids does the same for a finite grid
engines        what makes a pattern grow; linear_growth gives that a code
replicators    the proof on which a census gives a soup up
compiled/      a fast twin of the settling proof and the splitter, for small patterns
"""
