"""`solve` and `best` of a large model, by searches that learn as they go and so are no fixed tree.

flat        a model in plain ints
sandbox     a copy of a predicate that cannot tell a stand-in from an int
tracing     runs that copy on stand-ins, to write it as sums
flattening  turns rules into a flat model
relaxation  adds a lower bound on its cost
domains, filters, branching    the kernel of the learning search
layout      a flat model as that kernel's arrays
machine     runs a kernel as Python, and then compiled
learning    one learning search
merging, knapsack    dynamic programming for a part that is one sum
answers     what the next two share
solvers     the way in: searches the parts in turn
cpsat       hands a flat model to OR-Tools
"""
