"""Cells and text, into a tree and out of it."""
