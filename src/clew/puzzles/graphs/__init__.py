"""What the puzzles on graphs share: the graph, its readers, and an order for its vertices."""
