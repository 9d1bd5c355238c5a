"""Looking at a pattern as it runs. Private."""
