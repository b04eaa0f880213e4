"""The back end: analyzes the IR, and writes LLVM."""
