"""Checkpoints. docs/checkpoint-format.md has their formats, all of which every release must read.

Saving a run:

    checkpoint   takes notes of where a run stands, and saves them: start here
    standing     the tasks and totals of a depth-first search
    levels       the states of a merged count
    visited      those of a search that visits each once
    codec        values as JSON
    store        the SQLite file
    sigterm      saves before the process is ended

Telling whose run it is:

    question     refuses a file of another problem or formulation
    fingerprint  what is compared: parts, and some fixed paths
    versions     what a `checkpoint_version` leaves out of that
    parts        a problem's fields, hooks and variables, each under its name
    digests      the digest of one part, with contents, sources and canonical to help
    inputs       the files and environment variables that hooks read
    format1      how the digests of format 1 differ

Telling early that another process could not resume it:

    rehearsal    follows some paths twice
    set_orders   finds data that took its order from a set
"""
