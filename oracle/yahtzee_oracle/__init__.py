"""The rules of Yahtzee as an executable oracle."""
