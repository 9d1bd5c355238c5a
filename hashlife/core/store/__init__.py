"""Canonical squares, the memory that holds them, and the collector."""
