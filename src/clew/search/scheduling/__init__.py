"""Decides which task runs next, and in which walker."""
