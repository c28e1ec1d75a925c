"""Statistics on counts and sorted scores, using numpy and scipy.special only."""
