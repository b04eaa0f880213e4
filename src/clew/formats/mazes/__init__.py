"""Maze files: `reading` makes a `Sketch` of a drawing, image or map, and that makes a `Plan`."""
