"""N-queens: the plain formulation in `board`, and faster ones for each verb beside it."""
