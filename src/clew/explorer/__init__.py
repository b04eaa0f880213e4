"""Shows a search as it happens: on a page, in a terminal, or against other formulations."""
