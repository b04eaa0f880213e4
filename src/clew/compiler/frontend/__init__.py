"""The front end: follows bytecode, and writes IR."""
