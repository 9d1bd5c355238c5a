"""Tools for building patterns: ships, guns, syntheses, and searches for reactions."""
