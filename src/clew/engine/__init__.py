"""The walkers. They know no puzzle, and run one task at a time."""
