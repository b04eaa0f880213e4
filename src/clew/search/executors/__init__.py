"""Executors run tasks: in the calling thread, on threads, on processes or on a cluster."""
