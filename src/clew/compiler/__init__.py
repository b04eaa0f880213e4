"""Turns Python bytecode into LLVM. docs/compiler.md follows one function all the way.

It denies by default: what it cannot match exactly with Python it refuses, and where Python would
raise or outgrow a word, the code it writes faults so that its caller can take another way.

The files, in reading order. Each imports only from those above it.

ir                   registers, ops, blocks and functions, and their listing
operations           the table of what each op does
verify               checks a function, in tests
records              named cells that Python and machine code share
values               what is known of a value while translating
shapes               how a value lies in words
layouts              how a set or dict lies in the heap
unification          the least shape that covers two others
typestate            the shapes learned so far; code is translated again until they settle
encoding             constants as words
heap                 lays constant data out, and reads values back

backend.routines     finds the routines in a function
backend.passes       small rewrites and analyses
backend.predication  turns branches into guards, for vector lanes
backend.exactness    which values are never negative, and which may wrap unseen
backend.narrowing    which registers need only 64 bits of a wider word

frontend.builder     the function being written; `Builder.call` is the only way up from here on
frontend.registry    the decorators that enter a builtin
frontend.scalars     arithmetic on single words
frontend.constants   which values never change, and folding those
frontend.memory      values as words, and sequences in the heap
frontend.flow        joins and loops
frontend.by_key      the type of one value in a record or a trie
frontend.objects     objects that hooks make or change, and special methods
raw                  addresses and vectors, for unchecked code

library.primitives   what the library is written in
library.inquiries    what it may ask about a value
library.prelude      the loops behind operators, in Python that is inlined like the user's
library.flat         those over the cells of a NumPy array
library.integers     likewise the functions of whole numbers
library.floats       rounding, and the functions of floats
library.complexes    complex numbers
library.rationals    fractions
library.functions    the builtins that loop, and `operator`
library.iterators    `zip` and `itertools`
library.ordering     `sorted`, `heapq` and `bisect`
library.methods      the methods of numbers and sequences
library.siphash      CPython's hash of a string
library.hashing      CPython's hash function
library.hashed       hash tables
library.bit_sets     sets of small keys
library.slots        sets in CPython's order
frontend.effects     what a stretch of code reads and changes
library.sets         the operations on sets, in any of those three layouts
library.dicts        dicts and Counters
library.copies       `copy` and `deepcopy`
library.memos        the dicts that stand for the caches of functions
library.twister      random numbers
library.strings      searching, cutting and joining strings
library.letters      their tests of letters, and changes of case
library.numerals     numbers as text, and text as numbers

frontend.arrays      NumPy arrays
frontend.operators   arithmetic, truth, length and comparisons
frontend.containers  indexing, slicing, `in` and unpacking
frontend.iteration   looping over anything
frontend.handlers    where the `except` clauses lie in bytecode
frontend.listing     a function's bytecode, with its loops found
frontend.keywords    `**keywords`
frontend.frames      one inlined call
frontend.unordered   loops over sets, whose order must stay unseen
frontend.attributes  fields, methods and properties
frontend.formatting  `str`, `repr`, `format` and templates
frontend.displays    the instructions that build and index containers
frontend.opcodes     nearly all other instructions
frontend.statements  those of `del`, `import` and class patterns
frontend.catching    follows exceptions into those clauses
frontend.inlining    follows bytecode down every branch
frontend.routines    writes a recursive function once, with real calls
frontend.recursion   decides between inlining and a routine
frontend.caching     functions under `functools.cache`
frontend.builtins    the builtins whose ops are written directly
frontend.calls       decides what a call means
frontend.translator  the way in

backend.words        arithmetic in LLVM, at any width and in lanes
backend.lower        blocks, registers, memory and faults in LLVM
backend.lower_calls  routines as LLVM functions
backend.lower_wide   narrow registers beside wide ones, which are vectors
backend.lower_raw    unchecked code in LLVM
"""
