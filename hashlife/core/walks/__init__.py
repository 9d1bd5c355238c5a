"""Questions about a tree, and trees made from trees, at a cost in distinct nodes only."""
