"""Hash-consed squares, the memory that holds them, and the garbage collector."""
