"""The walkers' loops, as raw code (see `clew.compiler.raw`). None is ever run as Python.

A kernel takes a `Layout` of constants, for which it is compiled; a `Control` record, through which
it takes its orders and reports; and the addresses of its arrays. It returns a `Status`.
"""
