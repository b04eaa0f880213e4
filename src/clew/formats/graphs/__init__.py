"""Graph files. `reading` tells the formats apart, and each parser gives an `EdgeList`."""
