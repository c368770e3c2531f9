"""What a rule set amounts to: its rulebook, its differences from another, optimal play."""
