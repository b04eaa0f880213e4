"""The puzzles by name. Each module's `puzzle` is a Click command that returns a problem."""
