"""Hashlife for rule tables, which rules/tables/ has compiled to a decision diagram.

stepper     turns bit planes into a tree of bytes, advances it, and turns it back
byte_trees  those two conversions
base_case   hands four leaves of 8x8 bytes to the kernel, which is table.h
filled      tables in which empty space gives birth, on a finite grid
"""
