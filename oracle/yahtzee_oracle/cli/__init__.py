"""The `yahtzee-spec` command: the only code that imports both the oracle and the reference."""
