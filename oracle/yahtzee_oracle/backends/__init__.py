"""What the typed tree is turned into: Python functions, and terms for the solvers."""
