"""The frontier method: pass over a graph, and remember only the border between done and not done.

Read `model` first, which is `clew.Frontier`. It is made of parts that the puzzles use too:
`fields` packs a state, `slots` gives each vertex its place there, and `ordering` keeps the
frontier narrow, by picking among the orders that `growing` makes. `mates` is the rule for paths.
"""
