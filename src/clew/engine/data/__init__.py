"""The data that a problem's hooks can reach, which a search uses in place and then puts back.

In reading order:

    places      each kind of mutable thing, and how to save and restore it
    snapshots   saves and restores many places at once
    references  what an object or a function refers to
    survey      finds the places that a problem can reach
    turns       lets searches that share objects take turns
    workspace   gives each walker its own version of the places
    outlines    describes values, so that two versions or two processes can be compared
    changes     tells what hooks have changed
"""
