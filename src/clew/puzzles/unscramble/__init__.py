"""Anagrams: the plain formulation in `letters`, and a faster one in `phrases`."""
