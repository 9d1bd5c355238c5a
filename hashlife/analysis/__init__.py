"""Questions about a pattern, each a function of it. Private: `hashlife` exports what is public."""
