"""Edge matching: the plain formulation in `board`, with its reader and a faster search."""
