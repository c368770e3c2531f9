"""A game as steps and replies, and what the rules make of each step."""
