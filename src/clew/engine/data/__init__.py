"""The data that a problem's hooks can reach, which a search uses in place and then puts back.

places      each kind of mutable thing, and how to save and restore it
sets        the same for a set, whose order only its hash table holds
survey      finds the places that a problem can reach
workspace   gives each walker its own version of them, and lets searches take turns
outlines    describes values, so that two versions or two processes can be compared
uses        reads from bytecode which names a function loads
"""
