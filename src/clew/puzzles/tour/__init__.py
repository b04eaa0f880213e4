"""Tours: the plain formulation in `walking`, and faster ones beside it."""
