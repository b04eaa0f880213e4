"""Turns a problem's hooks into machine code for the Numba walkers to inline.

It denies by default: what it cannot match exactly with Python it refuses, and where Python would
raise or outgrow a word, the code it writes faults so that another walker can take over.

The translator is one object, in layers. Each of these modules adds to the one before it: flow,
scalars, memory, operators, containers, attributes, iteration, arrays, calls, frames, unordered,
displays, opcodes, stepping. What is easier said in Python is in prelude, library, methods, tables,
strings and steps, which are translated like the hooks themselves.
"""
