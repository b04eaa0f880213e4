"""Has `clew.compiler` turn a problem's hooks into the steps that the kernels call.

steps       each step, in Python, over any problem
primitives  how a step talks to its kernel
forms       which steps suit what `choices` returns
writing     the steps that write solutions out, through `tokens`, by `pickling` or `spelling`
labels      which of the problem's data each container in the heap is
program     translates those steps until their types settle
passes      rewrites that know what a node and a frame are
flags       moves short lists of truth values into the frames of lanes
balancing   a check that `retract` undoes `extend`
module      a kernel with its steps: all that decides one piece of machine code
lowering    the steps' calling convention, in LLVM
"""
