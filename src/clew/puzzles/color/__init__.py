"""Graph coloring: the plain formulation in `coloring`, and faster ones beside it."""
