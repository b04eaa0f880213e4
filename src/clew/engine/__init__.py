"""Walks a problem's tree. It knows no verb and no puzzle.

task          a part of a search, and the base class of the walkers that run one
walkers/      the ways to walk
data/         lends the problem's data to a search, and gives it back
wrappers      problems around problems, for weights, costs and visited states
undominated, nearby    two more: for dominance depth first, and for local search
variants      more such, for max_cost, tallies, and going on below solutions
totals, bins  a tally as Python and as machine code keep it
shielding     tells hooks from fields and helpers of the same name
audit, diving    look for mistakes on random paths
presenting    turns a path into a solution
translation/  has the compiler translate a problem's steps
keys/         turns states into keys, for the walkers that merge or visit them
kernels/      the loops around those steps, in the Python that the compiler takes
abi           the numbers that those two and the walkers agree on
build, keyed  a problem's steps and kernels at one width of word
stacks        how deep machine code may recurse
native, disk_cache    machine code, and where it is kept
memory, origins    what the process may use, and whose code is whose
"""
