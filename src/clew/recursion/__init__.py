"""Runs a user's own recursive functions as machine code: `clew.fast` and `clew run`.

Before the compiler is loaded:
marking, script    the decorator, and the command
sampler            finds the functions that recurse for long: start here
sites              whether compiling one is worth the time
stubs, gates       stand between it and its callers
handover           which of its calls are compiled
depth, imports     keep clew's frames and modules out of the program's way
originals          the builtins, which the program may replace

One compiled call:
calls              its steps, and what follows a fault
plan, translator   the function as IR, for data like that of one sample
printing           what it may print
mirrors            stand-ins for arrays, random generators and caches that have a limit
lessons, variables the bets that a plan makes, and those that it has lost
machine            the IR as machine code
images, fitting    the call's data as words
workers            the threads that run it
cells, reading     the words as Python's objects again
changes            those, put into the user's data

A long call:
splitting          cuts it into pieces for the workers
guessing           finds the pieces ahead of time
sums               counters, which pieces need not agree on
progress           the bar

Proofs from the source, which `sources` reads:
consumers, batches a generator may run ahead
memos              a memo may be filled ahead
routes, set_orders nobody sees the order of some sets
"""
