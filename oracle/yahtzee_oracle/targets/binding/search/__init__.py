"""Finds how to call a program's scoring code. It runs in the program's own process.

It uses only the standard library, in any Python from 3.9, and knows no rule: all that it knows of
a game is in the `Question`. A program goes through these modules in order:

    source      what the text says: who calls whom, with what, and what is never used
    callees     every function, method and table entry that could be called
    arguments   what each parameter might be given: the dice in some form, a box, a card
    trials      which calls run, and where numbers come out: each such place is a column
    matching    which box each column is meant for
    choosing    which column the game itself uses for each box, and which rule set fits
    card, roller    the other two levels
"""
