"""Checkpoints. Their format is described in docs/long-runs.md, and every release must read it."""
