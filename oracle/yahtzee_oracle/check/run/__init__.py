"""Sends cases to a target, and compares its replies with those of the rules."""
