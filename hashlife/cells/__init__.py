"""Cells with any number of states, as trees: bit planes, numpy arrays, and places on a grid."""
