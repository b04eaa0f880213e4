"""Turns a problem's hooks into machine code for the Numba walkers to inline.

It denies by default: what it cannot match exactly with Python it refuses, and where Python would
raise or outgrow a word, the code it writes faults so that another walker can take over.
"""
