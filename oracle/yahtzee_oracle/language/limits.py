"""How large a rule set may be."""

FILE_BYTES = 200_000
FILES = 50
NESTING = 40  # brackets and operators inside one another, within one declaration
DEPTH = 120  # the same, followed through the definitions that a declaration uses
VALUES = 1_000  # that a `for` runs over, or that index a map
WRITTEN_OUT = 50_000  # parts of a rule set, once each `for` is written out
EXPANDED = 5_000_000  # steps to evaluate one expression, through its definitions
MAGNITUDE = 10**15  # of any number that an expression could come to

# The tools go through every roll, and write a face as one digit.
DICE = range(2, 9)
FACES = range(2, 10)
ROLLS = 2_000  # that differ in more than their order
THROWS = range(2, 21)  # that `points` can tell apart
