"""Advancing a tree."""
