"""The public questions about a pattern. Each returns a result, and never prints."""
