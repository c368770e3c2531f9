"""Checks recorded games.

`columns` settles what each number on a sheet states. A game with its dice is then played in the
oracle (`audit`), and each slip is given its rule (`judging`). For a card without dice, `cards`
asks `witnesses` for a game that ends in it. `verdicts` picks the way, `contests` names the
winners, and `report` has the result.
"""
