"""Builtins and containers, in Python that is inlined like the user's. None of it runs as it is."""
