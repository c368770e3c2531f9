"""Checks a program against a rule set: `cases` are made, `run` sends them, `diagnose` explains."""
