"""Exact cover, with colors and multiplicities."""
