"""Exact cover problems from files."""

from clew.formats.dlx import read_cover

__all__ = ["read_cover"]
