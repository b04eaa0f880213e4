"""The walkers' loops, in Numba. Each is compiled once for all problems, against hooks that are
only declared here; `clew.engine.native` then inlines one problem's hooks into it."""
