"""Mazes: the plain formulation in `walking`, faster ones beside it, and the file readers."""
