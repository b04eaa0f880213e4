"""Runs one verb on one problem.

api           `Search` and the verbs as functions: start here
options       what every verb takes
formulations  which form of a problem a verb searches
keys          the same for a tally, and its key
preparing     the limits while that form is being made
run           one verb's problem, clock and statistics
checking, checking_dominance    `clew.check`
advice        what to write instead of code that does not compile
verbs/        what each verb does with the solutions
scheduling/   which task runs next, and in which walker
executors/    where it runs: this thread, threads, processes or a cluster
progress/     the share done and the ETA
checkpoints/  saving and resuming
"""
