"""Random soups, and the census of what they leave."""
