"""Makes a user's own recursive functions fast."""
