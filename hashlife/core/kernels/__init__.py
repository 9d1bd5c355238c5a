"""Base cases, which compute the results of the smallest squares from their cells."""
