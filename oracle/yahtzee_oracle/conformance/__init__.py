"""Checks an implementation against a rule set.

`suite` derives the cases, `comparing` holds replies to them, `blame` names the rule at fault,
`diagnosis` makes one `Finding` of each cause, and `checker.check` does all of it.
"""
