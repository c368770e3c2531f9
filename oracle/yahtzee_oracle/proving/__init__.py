"""Proofs about every game, and searches for particular ones."""
