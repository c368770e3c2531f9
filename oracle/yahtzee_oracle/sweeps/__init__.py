"""Work on every reachable summary of a rule set: the exhaustive check, and the solver's kernels."""
