"""Finds how to call a program's scoring code. It runs in the program's own process.

It uses only the standard library, in any Python from 3.9, and knows no rule: all that it knows of
a game is in the `Question`. A program goes through these modules in order:

    source      what the text says: who calls whom, with what, and what is never used
    versions    which files belong to one game, in a folder that has several
    callees     every function, method and table entry that could be called
    tokens      what the program might call each box
    preparations, parameters    the options for each part of a call, of which `arguments` and
                `giving_dice` offer the values
    calling     the calls to try
    trials      which calls run, and where numbers come out: each such place is a column
    matching    which box each column is meant for, with the help of `positions` and `gates`
    choosing    which column the game itself uses for each box, and which rule set fits
    hints       what else says which rule set is meant
    doubts      which of those choices are too unsure for a verdict
    writing     the same, for points that may not reach their box or the total
    substitutes    the same, for code that may hide a fault in the game's own
    surroundings, menus    the same, from the game's code that the calls do not run
    inline      if boxes are left, the same again for lines that score in the middle of a turn
    card, roller    the other two levels, with the help of `totals`, `bonuses` and `throws`
    guesses, routes    what to type in a console game, from its start to its menu of boxes
    move        what one answer to that menu earns
    labels      which box the menu offers each answer for
    console_menu    the best answer for each box
    filling     whether those answers put the points in the right place
    turns       where the game's own turn takes the place of a call
"""
