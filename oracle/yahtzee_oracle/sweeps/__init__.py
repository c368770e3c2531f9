"""Passes over every position that a game can reach: the solver, the odds and the exhaustive check.

A *position* is a card between two turns, with any state that the turn carries over. Positions with
the same summary and the same carried state have the same future, so one of them stands for all.

The modules, in the order in which a rule set goes through them:

    compiled_rules, throw_rules, proofs    the rules as programs, and the proofs that allow it
    keys, key_table                        numbering positions
    transitions, reachable                 where one turn leads, and where a whole game can
    best_turn, mean_values                 the play with the best mean, from the last turn back
    distribution                           following that play forward
    conditions, best_chance                the play with the best chance of meeting a condition
    engine_comparison, exhaustive          an engine against the rules, in every position

`programs`, `lanes`, `chunks` and `compiling` make these fast, and know nothing of dice.
"""
