"""Magic squares: the plain formulation in `square`, and faster ones beside it."""
