"""Ready-made problems, for people who would rather state rules than write hooks."""
