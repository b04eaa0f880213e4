"""Shows a search as it happens: on a page, in a terminal, or against other formulations.

events, words      what a step is, and how it is said: start here

A problem's steps:
observing          stands between the interpreter and the hooks
spying             the line at which each hook returned
trails, sketch     what is added to a picture, or drawn in place of one

A function's steps:
tracing, scripts   which functions are followed
calls              their calls and lines
reach, variables   the names that they use, and what those held at each step
call_tree, labels  one tree of the calls, each with a name

The page:
recording, film    keep the steps and their pictures
listing            the source that they light
columns, page      pack those for the viewer in web/
playground/        the same page beside an editor

Other views: dot, terminal, and comparing with its chart.
"""
