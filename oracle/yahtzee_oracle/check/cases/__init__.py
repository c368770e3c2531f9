"""Makes the cases of a check, from the rule set alone."""
