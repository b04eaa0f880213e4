"""Graph files: `reading` tells the formats apart, and each has a parser beside it."""
