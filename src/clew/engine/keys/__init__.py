"""Turns states into keys, for the walkers that must tell when two states are equal.

bits         streams of bits, and numbers in them
packing      how each part of a state is written to such a stream, and read back
choosing     puts packers together to match a state
steps        from a state's key to those of its children
pricing      the same, with their costs, bounds and amounts
translation  translates one of those steps, and decides whether to pack
"""
